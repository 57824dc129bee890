// What a new roll is for, and what it is against.

/** @import {Can} from "../client.js" */
/** @import {Form} from "../ui/form.js" */
/** @import {Guide} from "../service.js" */
/** @import {Session} from "./session.js" */
import { h } from "../ui/dom.js";
import { number, select, text } from "../ui/fields.js";
import { filledIn } from "../ui/form.js";
import { difficultyField } from "../ui/pools.js";
import { idOptions, termOptions } from "../ui/words.js";
import { termView, valuesOf } from "./can-fields.js";

const PLAIN_DICE = "dice";

/** @param {Can} can */
const termFields = (can) => can.fields.filter(({ pointer }) => !pointer.startsWith("/actor/"));

/** @param {Can} can */
export const actorFields = (can) =>
  can.fields.filter(({ pointer }) => pointer.startsWith("/actor/"));

/** @param {Form} form @param {Guide} guide */
const effectOf = (form, guide) =>
  guide.intents?.find(({ name }) => name === form.get("/intent"))?.effect;

/** Whom the effect of a roll lands on.
 * @param {Session} session @param {Form} form @param {Guide} guide */
export function effectView(session, form, guide) {
  const effect = effectOf(form, guide);
  const cast = idOptions(session.characters.values());
  if (effect !== "advantage") {
    return effect && select(form, "/target_id", "Target", cast, "The opponent, if any");
  }
  return h(
    "div.row",
    {},
    text(form, "/advantage/name", "Advantage"),
    number(form, "/advantage/dice", "Its dice", guide.ranges.advantage_dice),
    select(form, "/advantage/holder_id", "Held by", cast, "Whoever rolls"),
  );
}

/** @param {Form} form @param {Guide} guide @returns {Record<string, unknown>} */
function effectValues(form, guide) {
  const effect = effectOf(form, guide);
  const pointer = effect === "advantage" ? "/advantage" : "/target_id";
  return effect ? filledIn({ [pointer]: form.get(pointer) }) : {};
}

/** @param {Session} session @param {Form} form @param {Can} can @param {Guide} guide */
export function termsView(session, form, can, guide) {
  const field = (/** @type {string} */ pointer, none = "") => {
    const found = can.fields.find((each) => each.pointer === pointer);
    return found && termView(form, found, none);
  };
  const against = form.get("/opponent/character_id");
  const others = [...session.characters.values()].filter(
    ({ id }) => id !== can.body.actor.character_id,
  );
  const options = [...idOptions(others), { value: PLAIN_DICE, label: "A number of dice" }];
  const usual = [
    h(
      "div.row",
      {},
      select(form, "/opponent/character_id", "Against", options, "A Difficulty"),
      field("/intent", "None"),
    ),
    !against && difficultyField(form, guide),
    against === PLAIN_DICE &&
      h(
        "div.row",
        {},
        text(form, "/opponent/name", "Their name"),
        number(form, "/opponent/dice", "Their dice", guide.ranges.dice),
      ),
    effectView(session, form, guide),
    field("/secret"),
  ];
  const rare = () => [
    field("/action"),
    field("/visibility"),
    session.isGm &&
      guide.abilities &&
      against &&
      against !== PLAIN_DICE &&
      select(
        form,
        "/opponent/ability",
        "They must throw",
        termOptions(guide.abilities),
        "Their choice",
      ),
  ];
  return { usual, rare };
}

/** @param {Form} form @param {Can} can @param {Guide} guide */
export function termsOf(form, can, guide) {
  const values = { ...valuesOf(form, termFields(can)), ...effectValues(form, guide) };
  const { character_id, name, dice, ability } = filledIn(form.get("/opponent") ?? {});
  if (!character_id) return values;
  const opponent =
    character_id === PLAIN_DICE ? { name, dice } : { character_id, ability, wait: ability && true };
  return { ...values, "/difficulty": undefined, "/opponent": opponent };
}

export const firstTerms = () => ({ visibility: "table", opponent: { dice: 3 } });
