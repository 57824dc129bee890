// The Characters tab.

/** @import {Character, SheetPower} from "../client.js" */
/** @import {Guide} from "../service.js" */
/** @import {Session} from "./session.js" */
import { query } from "../ui/queries.js";
import { action, button, fold, problem } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { formFor } from "../ui/form.js";
import { figures } from "../ui/odds.js";
import { bonus, counted, title } from "../ui/words.js";
import { countersView } from "./counters.js";
import { offered } from "./can-fields.js";
import { play } from "./roll-tab.js";
import { editor, KINDS, openEditor, ratingsOf } from "./sheet-editor.js";

const FEW = 8;
const MOST_SHOWN = 60;

/** @param {Character} character @param {Guide} guide */
function sheetView({ sheet, progress, notes }, guide) {
  if (!sheet) return undefined;
  const power = (/** @type {SheetPower} */ each) => {
    const tokens = progress?.find(({ name }) => name === each.name)?.tokens;
    const about = [
      each.rating ?? bonus(each),
      each.boosts && `boosts ${each.boosts}`,
      tokens && `${counted(tokens, "token")} spent`,
    ].filter(Boolean);
    return about.length ? `${each.name} (${about.join(", ")})` : each.name;
  };
  const lists = Object.entries({
    Powers: sheet.powers.map(power),
    Learning: sheet.learning?.map(power),
    Edges: sheet.edges,
    "Drama Traits": sheet.drama_traits,
    Defence: sheet.defense && [title(sheet.defense)],
    Notes: notes && [notes],
  });
  return [
    ratingsOf(guide).map(([part, terms]) =>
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

/** "Robot 2" after "Robot". @param {Session} session @param {string} name */
function nextName(session, name) {
  const taken = new Set([...session.characters.values()].map((each) => each.name));
  const stem = [...name.replace(/ \d+$/, "")].slice(0, 190).join("");
  let number = 2;
  while (taken.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/** @param {Session} session @param {Character} character @param {Guide} guide */
function card(session, character, guide) {
  const { id, name, kind, owner_id, visibility, sheet, notes, counters } = character;
  const form = formFor(`character-${id}`);
  const duplicate = async () => {
    const copy = { name: nextName(session, name), kind, visibility, sheet, notes, counters };
    session.keepCharacter(await session.api.createCharacter(copy, { key: form.key }));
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
      owner && h("span.hint", {}, `played by ${owner}`),
    ),
    countersView(session, character, guide),
    sheet && fold(form, "Sheet", () => sheetView(character, guide)),
    offered(character, "roll").length > 0 &&
      h(
        "div.row",
        {},
        button("Roll", () => play(session, character), { class: "small bright" }),
        button("Edit", () => openEditor(session, character), small),
        session.isGm && action(form, "Duplicate", duplicate, small),
        action(form, "Archive", archive, small),
      ),
    problem(form),
  );
}

/** @param {Session} session */
function archived(session) {
  const form = formFor("archived");
  return fold(form, "Archived characters", () => {
    const found = query("archived", [...session.characters.keys()], () =>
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

/** @param {Session} session @param {Guide} guide */
export function charactersTab(session, guide) {
  const editing = editor(session, guide);
  if (editing) return editing;
  const form = formFor("cast");
  const searchable = session.characters.size > FEW;
  const sought = searchable ? (form.get("/name") ?? "").trim().toLowerCase() : "";
  const order = (/** @type {Character} */ each) =>
    KINDS.findIndex(({ value }) => value === each.kind);
  const found = [...session.characters.values()]
    .filter(({ name }) => name.toLowerCase().includes(sought))
    .sort((a, b) => order(a) - order(b));
  return [
    h(
      "div.titled",
      {},
      h("h2", {}, "Characters"),
      button("New character", () => openEditor(session), { class: "small primary" }),
    ),
    searchable && text(form, "/name", "Find by name"),
    found.slice(0, MOST_SHOWN).map((character) => card(session, character, guide)),
    found.length === 0 && h("p.empty", {}, sought ? "Nobody by that name." : "Nobody yet."),
    found.length > MOST_SHOWN &&
      h("p.hint", {}, `${found.length - MOST_SHOWN} more: find them by name.`),
    archived(session),
  ];
}
