// The Characters tab.

/** @import {Character, SheetPower} from "../client.js" */
/** @import {Session} from "../state/session.js" */
import { go } from "../address.js";
import { offered } from "../forms/can-fields.js";
import { progressOf } from "../forms/choice.js";
import { offerFold } from "../forms/offers.js";
import { action, button, confirmed, fold, problem } from "../ui/buttons.js";
import { goTo, h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { formFor } from "../ui/form.js";
import { figures } from "../ui/odds.js";
import { query } from "../ui/queries.js";
import { bonus, title } from "../ui/words.js";
import { countersView } from "./counters.js";
import { KINDS, openEditor, ratingsOf } from "./sheet-editor.js";

const FEW = 8;
const MOST_SHOWN = 60;

/** @param {Session} session @param {Character} character */
function sheetView(session, character) {
  const { sheet, notes } = character;
  if (!sheet) return undefined;
  const power = (/** @type {SheetPower} */ each) => {
    const about = [
      each.rating ?? bonus(each),
      each.tags?.length && `tagged ${each.tags.join(", ")}`,
      each.boosts && `joins any Power tagged ${each.boosts}`,
      sheet.learning?.includes(each) && `${progressOf(session, character, each.name)} tokens`,
    ].filter(Boolean);
    return about.length ? `${each.name} (${about.join(", ")})` : each.name;
  };
  const lists = Object.entries({
    Powers: sheet.powers.map(power),
    Learning: sheet.learning?.map(power),
    Edges: sheet.edges,
    "Drama Traits": sheet.drama_traits,
    Defence: sheet.defense && [title(sheet.defense), ...(sheet.defense_powers ?? [])],
    Notes: notes && [notes],
  });
  return [
    ratingsOf(session.guide).map(([part, terms]) =>
      h(
        "div.ratings",
        {},
        figures(terms.map(({ name, label }) => [label, String(Reflect.get(sheet, part)[name])])),
      ),
    ),
    lists.map(
      ([name, items]) =>
        items && items.length > 0 && h("p.prose", {}, h("b", {}, `${name}: `), items.join(", ")),
    ),
  ];
}

/** @param {Session} session @param {Character} character */
function card(session, character) {
  const { id, name, kind, owner_id, visibility, sheet, out } = character;
  const form = formFor(`character-${id}`);
  const play = () => {
    go({ tab: "roll", as: id });
    goTo("desk");
  };
  const copying = {
    label: "Make copies",
    verb: "Copy",
    initial: { count: 1 },
    done: (/** @type {{items: Character[]}} */ { items }) =>
      items.forEach((each) => session.keepCharacter(each)),
  };
  const archive = async () => {
    await session.api.request("DELETE", `/characters/${id}`, { key: form.key });
    session.characters.delete(id);
  };
  const small = { class: "small" };
  const owner = session.members.get(owner_id ?? "")?.name;
  return h(
    "article.panel.character",
    { key: id, id: `card-${id}`, tabindex: -1, "aria-label": name },
    h(
      "header",
      {},
      h("h3", {}, name),
      h("span.tag", {}, KINDS.find(({ value }) => value === kind)?.label ?? kind),
      visibility === "gm" && h("span.tag", {}, "Hidden"),
      out && h("span.tag", {}, "Out"),
      owner && h("span.hint", {}, `played by ${owner}`),
    ),
    countersView(session, character),
    sheet && fold(form, "Sheet", () => sheetView(session, character)),
    offered(character, "copy").map((can) => offerFold(session, `copy-${id}`, can, copying)),
    offered(character, "roll").length > 0 &&
      h(
        "div.row",
        {},
        button("Roll", play, { class: "small bright" }),
        button("Edit", () => openEditor(id), small),
        confirmed(form, "Archive", `${name} leaves the lists, and can be restored.`, archive),
      ),
    problem(form),
  );
}

/** @param {Session} session */
function archived(session) {
  const form = formFor("archived");
  return fold(form, "Archived characters", () => {
    const found = query("archived", session.characters.values().length, () =>
      session.api.list("/characters", { archived: true }),
    );
    /** @type {Character[]} */
    const all = found.value ?? [];
    form.warning = found.error;
    const lines = all.map(({ id, name, owner_id }) => {
      const restore = async () =>
        session.keepCharacter(
          await session.api.request("PATCH", `/characters/${id}`, { body: { archived: false } }),
        );
      const controls = session.isGm || owner_id === session.me.member.id;
      return h(
        "li",
        { key: id },
        h("b.grows", {}, name),
        controls && action(form, "Restore", restore, { class: "small" }),
      );
    });
    return [
      lines.length ? h("ul.lines", {}, lines) : h("p.hint", {}, found.stale ? "Looking…" : "None."),
      problem(form),
    ];
  });
}

/** @param {Session} session */
export function charactersTab(session) {
  const form = formFor("cast");
  const searchable = session.characters.values().length > FEW;
  const sought = searchable ? (form.get("/name") ?? "").trim().toLowerCase() : "";
  const order = (/** @type {Character} */ each) =>
    KINDS.findIndex(({ value }) => value === each.kind);
  const found = session.characters
    .values()
    .filter(({ name }) => name.toLowerCase().includes(sought))
    .sort((a, b) => order(a) - order(b));
  return [
    h(
      "div.titled",
      {},
      h("h2", {}, "Characters"),
      button("New character", () => openEditor("new"), { class: "small primary" }),
    ),
    searchable && text(form, "/name", "Find by name"),
    found.slice(0, MOST_SHOWN).map((character) => card(session, character)),
    found.length === 0 && h("p.empty", {}, sought ? "Nobody by that name." : "Nobody yet."),
    found.length > MOST_SHOWN &&
      h("p.hint", {}, `${found.length - MOST_SHOWN} more: find them by name.`),
    archived(session),
  ];
}
