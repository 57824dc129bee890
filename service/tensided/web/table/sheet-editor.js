// The sheet editor. It sends only what was changed, so two people's edits can both stand.

/** @import {Character, SheetPower} from "../client.js" */
/** @import {Form} from "../ui/form.js" */
/** @import {Guide, Term} from "../service.js" */
/** @import {Session} from "./session.js" */
import { TensidedError } from "../service.js";
import { button, formView, problem, submit } from "../ui/buttons.js";
import { goTo, h } from "../ui/dom.js";
import { chips, number, rows, select, text } from "../ui/fields.js";
import { filledIn, formFor } from "../ui/form.js";
import { bonusFields } from "../ui/pools.js";
import { idOptions, termOptions, title } from "../ui/words.js";

/** @typedef {Record<string, any>} Values */

export const KINDS = [
  { value: "hero", label: "Hero" },
  { value: "npc", label: "NPC" },
  { value: "object", label: "Object" },
];
const SEEN = [
  { value: "table", label: "The sheet" },
  { value: "name", label: "The name" },
  { value: "gm", label: "Nothing" },
];

/** @param {Guide} guide */
export const ratingsOf = ({ attributes, approaches, abilities }) =>
  /** @type {[string, Term[]][]} */ (
    Object.entries({ attributes, approaches, abilities }).filter(([, terms]) => terms)
  );

/** Which character is being edited, as it was when the editing began, and the tab to go back to. */
const desk = () => formFor("editing").values;

/** @param {Session} session @param {Character} [character] Without one, a new character. */
export function openEditor(session, character) {
  const id = character?.id ?? "new";
  // An edit that was left unfinished is taken up again.
  const began = { [id]: character, ...desk().began };
  Object.assign(desk(), { id, began, from: session.tab });
  session.tab = "characters";
  goTo(`sheet-${id}/name`);
}

/** @param {Character | undefined} character @param {Guide} guide @returns {Values} */
function editable(character, guide) {
  if (!character?.sheet) {
    const defaults = (/** @type {Term[]} */ terms) =>
      Object.fromEntries(terms.map((term) => [term.name, term.default]));
    const sheet = Object.fromEntries(
      ratingsOf(guide).map(([part, terms]) => [part, defaults(terms)]),
    );
    return { kind: "hero", sheet, counters: defaults(guide.counters) };
  }
  const { name, kind, owner_id = "", visibility, notes, sheet } = structuredClone(character);
  const typed = (/** @type {SheetPower} */ power) => ({ ...power, tags: power.tags?.join(", ") });
  const lists = { powers: sheet?.powers.map(typed), learning: sheet?.learning?.map(typed) };
  return { name, kind, owner_id, visibility, notes, sheet: { ...sheet, ...lists } };
}

/** @param {unknown} value */
const isRecord = (value) => typeof value === "object" && !Array.isArray(value);

/** What differs, at every level. A list differs as a whole. @param {Values} before @param {Values} after
 * @returns {Values} */
function changes(before, after) {
  const changed = Object.entries(after).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
  );
  return Object.fromEntries(
    changed.map(([name, value]) => [
      name,
      isRecord(value) ? changes(before[name] ?? {}, value) : value,
    ]),
  );
}

/** @param {Values} base @param {Values} edit @returns {Values} */
function merged(base, edit) {
  const entries = Object.entries(edit).map(([name, value]) => [
    name,
    isRecord(value) ? merged(base[name] ?? {}, value) : value,
  ]);
  return { ...base, ...Object.fromEntries(entries) };
}

/** @param {Values} edit */
function bodyOf(edit) {
  const body = structuredClone(edit);
  for (const [name, list] of Object.entries(body.sheet ?? {})) {
    if (!Array.isArray(list)) continue;
    body.sheet[name] = filledIn(
      list.map((item) => (item.tags ? { ...item, tags: item.tags.split(",") } : item)),
    );
  }
  return body;
}

/** @param {Session} session @param {Form} form @param {Guide} guide */
function sheetFields(session, form, guide) {
  const { power_rating, edges } = guide.ranges;
  const power = (/** @type {string} */ at) =>
    power_rating
      ? [text(form, `${at}/name`, "Power"), number(form, `${at}/rating`, "Rating", power_rating)]
      : [
          bonusFields(form, at, "Power", guide),
          text(form, `${at}/tags`, "Tags", { placeholder: "fire, ranged" }),
          text(form, `${at}/boosts`, "Boosts the tag"),
        ];
  const blank = power_rating ? { rating: 1 } : { dice: 1 };
  const names = (/** @type {string} */ part, /** @type {string} */ noun) =>
    rows(form, `/sheet/${part}`, noun, { blank: "" }, (at) => text(form, at, noun));
  const needed = { min: 1, placeholder: String(session.me.campaign.settings.tokens_needed) };
  return [
    ratingsOf(guide).map(([part, terms]) => [
      h("h3", {}, title(part)),
      h(
        "div.steppers",
        {},
        terms.map((term) => number(form, `/sheet/${part}/${term.name}`, term.label, term)),
      ),
    ]),
    h("h3", {}, "Powers"),
    rows(form, "/sheet/powers", "Power", { blank }, power),
    edges && [h("h3", {}, "Edges"), names("edges", "Edge")],
    guide.spends && [
      h("h3", {}, "Learning"),
      rows(form, "/sheet/learning", "Power to learn", { blank }, (at) => [
        power(at),
        session.isGm && number(form, `${at}/tokens_needed`, "Tokens needed", needed),
      ]),
      h("h3", {}, "Drama Traits"),
      names("drama_traits", "Drama Trait"),
    ],
    guide.defenses &&
      select(form, "/sheet/defense", "When shot at", termOptions(guide.defenses), "Ask each time"),
  ];
}

/** The editor, if one is open. @param {Session} session @param {Guide} guide */
export function editor(session, guide) {
  const { id, began } = desk();
  if (!id) return undefined;
  const form = formFor(`sheet-${id}`);
  const base = () => editable(began[id], guide);
  if (!form.values.sheet) form.values = base();
  const close = () => {
    form.reset();
    delete began[id];
    desk().id = undefined;
    session.tab = desk().from;
    goTo("desk");
  };
  const save = async () => {
    const edit = changes(base(), form.values);
    const [method, path] = began[id] ? ["PATCH", `/characters/${id}`] : ["POST", "/characters"];
    const body = began[id]
      ? { ...bodyOf(edit), version: began[id].version }
      : filledIn(bodyOf(edit));
    try {
      session.keepCharacter(await session.api.request(method, path, { body, key: form.key }));
      close();
    } catch (error) {
      if (error instanceof TensidedError && error.code === "stale_version") {
        const latest = await session.api.getCharacter(id);
        form.values = merged(editable(latest, guide), changes(base(), form.values));
        began[id] = latest;
      }
      throw error;
    }
  };
  const mayEditSheet = session.isGm || session.me.campaign.settings.players_edit_sheets;
  const heading = began[id] ? `Edit ${began[id].name}` : "New character";
  return h(
    "section.panel",
    { key: form.id },
    h("h2", {}, heading),
    formView(
      heading,
      text(form, "/name", "Name"),
      session.isGm && [
        chips(form, "/kind", "Kind", KINDS, { look: "segments" }),
        h(
          "div.row",
          {},
          select(form, "/owner_id", "Played by", idOptions(session.members.values()), "Nobody"),
          select(form, "/visibility", "Players see", SEEN, began[id] ? "" : "The usual"),
        ),
      ],
      mayEditSheet
        ? sheetFields(session, form, guide)
        : h("p.hint", {}, "In this campaign the GM edits the sheets."),
      session.isGm &&
        !began[id] && [
          h("h3", {}, "Starting counters"),
          h(
            "div.steppers",
            {},
            guide.counters.map((term) => number(form, `/counters/${term.name}`, term.label, term)),
          ),
        ],
      text(form, "/notes", "Notes", { rows: 3 }),
      h(
        "div.launch",
        {},
        problem(form),
        h("div.joined", {}, submit(form, "Save", save, "primary grows"), button("Discard", close)),
      ),
    ),
  );
}
