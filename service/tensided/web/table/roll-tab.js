// The Roll tab: roll from a sheet or, as a GM, call for rolls.

/** @import {Character, StoredRoll} from "../client.js" */
/** @import {Guide} from "../service.js" */
/** @import {Session} from "./session.js" */
import { fill } from "../service.js";
import { query } from "../ui/queries.js";
import { button, fold, formView, problem, submit } from "../ui/buttons.js";
import { goTo, h } from "../ui/dom.js";
import { chips, select } from "../ui/fields.js";
import { formFor, InputError } from "../ui/form.js";
import { chanceToWin, oddsView } from "../ui/odds.js";
import { faces, facesField } from "../ui/pools.js";
import { idOptions } from "../ui/words.js";
import { countersView } from "./counters.js";
import { advantagesView } from "./advantages.js";
import {
  choiceOf,
  choiceView,
  fieldView,
  isComplete,
  nameAndRating,
  offered,
  offSheetView,
  valuesOf,
} from "./can-fields.js";
import { openEditor } from "./sheet-editor.js";
import { actorFields, firstTerms, termsOf, termsView } from "./roll-terms.js";

const MODES = [
  { value: "call", label: "Call for a roll" },
  { value: "roll", label: "Roll a character" },
];

/** @param {Character} character @param {boolean} asCall */
const rollOffer = (character, asCall) =>
  offered(character, "roll").find((can) => Boolean(can.body.actor.wait) === asCall);

/** @param {Session} session */
const playable = (session) =>
  [...session.characters.values()].filter((each) => rollOffer(each, false));

const picker = () => formFor("playing", () => ({ mode: "call" }));

/** The character whom the member is rolling. @param {Session} session */
export function played(session) {
  if (session.isGm && picker().get("/mode") === "call") return undefined;
  const all = playable(session);
  const isOwn = (/** @type {Character} */ each) => !session.isGm || !each.owner_id;
  return all.find(({ id }) => id === picker().get("/id")) ?? all.find(isOwn) ?? all.at(0);
}

/** @param {Session} session @param {Character} character */
export function play(session, character) {
  picker().values = { mode: "roll", id: character.id };
  session.tab = "roll";
  goTo("desk");
}

/** @param {Session} session @param {StoredRoll} roll */
export function showRoll(session, roll) {
  session.keepRoll(roll);
  if (session.tab === "roll") session.tab = "log";
  goTo(`roll-${roll.id}`);
}

/** @param {Session} session @param {Character} character @param {Guide} guide */
function rollForm(session, character, guide) {
  const can = rollOffer(character, false);
  if (!can) return undefined;
  const form = formFor(`new-roll-${character.id}`, firstTerms);
  const fields = actorFields(can);
  /** @type {() => Record<string, any>} */
  const read = () => ({ ...choiceOf(form, fields, "/actor"), ...termsOf(form, can, guide) });
  const body = fill(can, { ...read(), "/action": undefined });
  const odds = isComplete(fields, read())
    ? query(
        form.id,
        [body, character.version, session.characters.get(body.opponent?.character_id)?.version],
        () => session.api.previewRoll(body),
      )
    : undefined;
  form.warning = odds?.error;
  const roll = async () => {
    // Sent with no choice at all, it would become a roll that waits.
    const missing = fields.find((field) => !isComplete([field], read()));
    if (missing) throw new InputError("Choose what to throw.", missing.pointer);
    const values = { ...read(), "/actor/faces": faces(form, "/actor/faces") };
    showRoll(session, await session.api.perform(can, values, { key: form.key }));
    // The terms often stand for the next roll, but nothing is spent again unasked.
    Object.assign(form.values, { actor: {}, action: "" });
  };
  const choice = choiceView(form, fields, guide);
  const terms = termsView(session, form, can, guide);
  const chance = odds && !odds.stale && chanceToWin(odds.value);
  return formView(
    `Roll for ${character.name}`,
    choice,
    terms.usual,
    fold(form, session.mayEnterFaces ? "Action, extras and real dice" : "Action and extras", () => [
      terms.rare(),
      offSheetView(form, "/actor", guide),
      session.mayEnterFaces && facesField(form, "/actor/faces"),
    ]),
    odds && oddsView(odds, body),
    h(
      "div.launch",
      {},
      problem(form),
      submit(
        form,
        ["Roll", chance && h("small", { "aria-hidden": true }, chance)],
        roll,
        "primary big",
      ),
    ),
  );
}

/** @param {Session} session @param {Guide} guide */
function callForm(session, guide) {
  const callable = [...session.characters.values()].filter((each) => rollOffer(each, true));
  const heroes = callable.filter(({ kind }) => kind === "hero");
  const can = rollOffer(callable[0], true);
  if (!can) return undefined;
  const form = formFor("call", firstTerms);
  const called = () => callable.filter(({ id }) => form.get("/who")?.includes(id));
  // Ratings differ from sheet to sheet, so the options go by their bare names.
  const fields = actorFields(can).map((field) => ({
    ...field,
    label: `Fix the ${field.label}`,
    options: field.options?.map(({ value, label }) => ({ value, label: nameAndRating(label)[0] })),
  }));
  const call = async () => {
    if (!called().length) throw new InputError("Choose who rolls.", "/who");
    const values = { ...valuesOf(form, fields), ...termsOf(form, can, guide) };
    for (const character of called()) {
      const key = `${form.key}-${character.id}`;
      const roll = await session.api.perform(rollOffer(character, true) ?? can, values, { key });
      // Should a later call fail, trying again calls only those who are left.
      form.values.who = form.values.who.filter((/** @type {string} */ id) => id !== character.id);
      showRoll(session, roll);
    }
    form.reset();
  };
  const everyone = () =>
    form.set(
      "/who",
      heroes.map(({ id }) => id),
    );
  const who = chips(form, "/who", "Who rolls", idOptions(heroes.length ? heroes : callable), {
    many: true,
  });
  // No one character is the actor here, so any may be the opponent.
  const terms = termsView(session, form, { ...can, body: { actor: {} } }, guide);
  return formView(
    "Call for a roll",
    h(
      "div.joined",
      {},
      who,
      heroes.length > 1 && button("Whole party", everyone, { class: "add" }),
    ),
    fields.map((field) => fieldView(form, field)),
    terms.usual,
    fold(form, "Action and extras", terms.rare),
    h(
      "div.launch",
      {},
      problem(form),
      submit(
        form,
        called().length > 1 ? `Call ${called().length} rolls` : "Call",
        call,
        "primary big",
      ),
    ),
  );
}

/** @param {Session} session */
const nobodyYet = (session) => [
  h("h2", {}, session.isGm ? "An empty stage" : "You have no hero yet"),
  h(
    "p",
    {},
    session.isGm
      ? "Make heroes and NPCs, or let your players make their own."
      : "Make one, or ask your GM to hand you one.",
  ),
  button(session.isGm ? "Make a character" : "Make my hero", () => openEditor(session), {
    class: "primary",
  }),
];

/** @param {Session} session @param {Guide} guide */
export function rollTab(session, guide) {
  const all = playable(session);
  const character = played(session);
  if (character) picker().values.id = character.id;
  const sheet = character && [
    h(
      "div.titled",
      {},
      h("h2", {}, character.name),
      button("Edit sheet", () => openEditor(session, character), { class: "small" }),
    ),
    countersView(session, character, guide),
    rollForm(session, character, guide),
  ];
  return [
    h(
      "section.panel",
      { key: "rolling" },
      all.length === 0
        ? nobodyYet(session)
        : [
            session.isGm && chips(picker(), "/mode", "As GM", MODES, { look: "segments" }),
            character && all.length > 1 && select(picker(), "/id", "Character", idOptions(all)),
            sheet,
            !character && callForm(session, guide),
          ],
    ),
    advantagesView(session, guide),
  ];
}
