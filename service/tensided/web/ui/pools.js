// The parts of a pool's form that the front page and the table share.

/** @import {Form} from "./form.js" */
/** @import {Guide} from "../service.js" */
import { h } from "./dom.js";
import { number, rows, text } from "./fields.js";
import { InputError } from "./form.js";

/** A named bonus of dice and a flat number.
 * @param {Form} form @param {string} at @param {string} noun @param {Guide} guide */
export const bonusFields = (form, at, noun, guide, dice = guide.ranges.power_dice) => [
  text(form, `${at}/name`, noun),
  number(form, `${at}/dice`, "Dice", dice),
  guide.ranges.flat &&
    number(form, `${at}/flat`, "Flat", { ...guide.ranges.flat, placeholder: "0" }),
];

/** @param {Form} form @param {string} pointer @param {Guide} guide */
export const modifierRows = (form, pointer, guide) =>
  rows(form, pointer, "Modifier", { blank: { dice: 0 } }, (row) =>
    bonusFields(form, row, "Modifier", guide, guide.ranges.modifier_dice),
  );

/** A number, with the ones that the game names a tap away. @param {Form} form @param {Guide} guide */
export function difficultyField(form, guide) {
  const named = guide.difficulties.map(({ difficulty, label }) => {
    const pressed = Number(form.get("/difficulty")) === difficulty;
    const onclick = () => form.set("/difficulty", pressed ? "" : difficulty);
    const props = { type: "button", "aria-pressed": pressed, onclick };
    return h("button.preset", props, h("b", {}, difficulty), ` ${label}`);
  });

  return h(
    "div.row.difficulty",
    {},
    number(form, "/difficulty", "Difficulty", guide.ranges.difficulty),
    h("div.presets", {}, named),
  );
}

/** @param {Form} form @param {string} pointer */
export const facesField = (form, pointer) =>
  text(form, pointer, "Faces of real dice", {
    placeholder: "7 3 10",
    hint: "Leave it empty and the server throws.",
  });

/** The numbers typed into a `facesField`. @param {Form} form @param {string} pointer */
export function faces(form, pointer) {
  const typed = String(form.get(pointer) ?? "").normalize("NFKC");
  if (/[^\d\s,;]/.test(typed)) {
    throw new InputError("Type each face as a number, with spaces between: 7 3 10.", pointer);
  }
  return typed.match(/\d+/g)?.map(Number);
}
