// Combines what someone is typing with what others have saved meanwhile.

/** @typedef {Record<string, any>} Values */

/** @param {unknown} value @returns {value is Values} */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Equal as a person sees it: "12" is 12, and a blank is no value. @param {any} a @param {any} b
 * @returns {boolean} */
export function same(a, b) {
  if (typeof a !== "object" && typeof b !== "object") return String(a ?? "") === String(b ?? "");
  return Object.keys({ ...a, ...b }).every((name) => same(a?.[name], b?.[name]));
}

/** An item of a list is known by its text, or by `was`, which an edit of its name leaves alone.
 * @param {any} item */
const identity = (item) => (isRecord(item) ? item.was : item);

/** @param {any[]} base @param {any[]} mine @param {any[]} theirs */
function mergeLists(base, mine, theirs) {
  const find = (/** @type {any[]} */ list, /** @type {unknown} */ item) =>
    list.find((each) => identity(each) === identity(item));
  const kept = mine.flatMap((item) => {
    const [before, now] = [find(base, item), find(theirs, item)];
    if (before === undefined) return [item];
    if (now !== undefined) return [merge(before, item, now)];
    return same(before, item) ? [] : [item];
  });
  const added = theirs.filter((item) => (find(base, item) ?? find(mine, item)) === undefined);
  return [...kept, ...structuredClone(added)];
}

/** Applies both people's changes to `base`. Where they changed the same value, `mine` wins.
 * @param {any} base @param {any} mine @param {any} theirs @returns {any} */
export function merge(base, mine, theirs) {
  if (same(base, theirs) && mine !== undefined) return mine;
  if (same(base, mine)) return structuredClone(theirs);
  if (Array.isArray(mine)) return mergeLists(base ?? [], mine, theirs ?? []);
  if (!isRecord(mine)) return mine;
  const names = Object.keys({ ...mine, ...theirs });
  return Object.fromEntries(
    names.map((name) => [name, merge(base?.[name], mine[name], theirs?.[name])]),
  );
}

/** What differs, at every level. A list differs as a whole.
 * @param {Values} before @param {Values} after @returns {Values} */
export function changes(before, after) {
  const changed = Object.entries(after).filter(([name, value]) => !same(value, before[name]));
  return Object.fromEntries(
    changed.map(([name, value]) => [
      name,
      isRecord(value) ? changes(before[name] ?? {}, value) : (value ?? ""),
    ]),
  );
}
