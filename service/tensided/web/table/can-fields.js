// Draws the fields of a `can` entry, and reads them back. The page adds only what `can` leaves out.

/** @import {Can, FormField} from "../client.js" */
/** @import {Form} from "../ui/form.js" */
/** @import {Guide} from "../service.js" */
/** @import {Option} from "../ui/fields.js" */
import { fault } from "../ui/buttons.js";
import { d10 } from "../ui/dice.js";
import { h } from "../ui/dom.js";
import { chips, number, rows, select, text, tick } from "../ui/fields.js";
import { filledIn } from "../ui/form.js";
import { modifierRows } from "../ui/pools.js";

/** "Aim 6" as its two parts. @param {string} label */
export const nameAndRating = (label) => label.match(/^(.*) (\d+)$/)?.slice(1) ?? [label];

/** @param {Option} option @returns {Option} */
function tile(option) {
  const [label, note] = nameAndRating(option.label);
  return option.note ? option : { ...option, label, note };
}

/** @param {Form} form @param {FormField} field */
export function fieldView(form, field) {
  const { pointer, label, type, required, max, options = [] } = field;
  if (type === "integer")
    return number(form, pointer, label, {
      ...field,
      placeholder: field.min === 0 ? "0" : undefined,
    });
  if (type === "boolean") return tick(form, pointer, label);
  if (type === "one" && required)
    return chips(form, pointer, label, options.map(tile), { look: "tiles" });
  if (type === "one") return chips(form, pointer, label, options, { optional: true });
  if (type === "many") return chips(form, pointer, label, options, { many: true, max });
  return text(form, pointer, label);
}

/** A roll's terms are chosen less often than its dice, so their options take less room.
 * @param {Form} form @param {FormField} field @param {string} [none] */
export const termView = (form, field, none) =>
  field.type === "one"
    ? select(form, field.pointer, field.label, field.options ?? [], none)
    : fieldView(form, field);

/** The values of the fields that are on offer now. A choice that has since gone is left out.
 * @param {Form} form @param {FormField[]} fields @returns {Record<string, any>} */
export function valuesOf(form, fields) {
  const entries = fields.map(({ pointer, type, options }) => {
    const value = form.get(pointer);
    if (!options) return [pointer, value];
    const chosen = options
      .map((option) => option.value)
      .filter((each) => [value].flat().includes(each));
    return [pointer, type === "many" && chosen.length ? chosen : chosen[0]];
  });
  return filledIn(Object.fromEntries(entries));
}

/** Two choices as one grid, so that one tap makes both. It shows no sums: no pair is suggested.
 * @param {Form} form @param {FormField} down @param {FormField} across */
function pairGrid(form, down, across) {
  const head = (/** @type {FormField} */ field, /** @type {Option} */ { value, label, use }) => {
    const [name, rating] = nameAndRating(label);
    const props = { title: use, class: form.get(field.pointer) === value ? "chosen" : "" };
    return h("span.head", props, name, " ", h("b", {}, rating));
  };
  const cell = (/** @type {Option} */ row, /** @type {Option} */ column) => {
    const checked =
      form.get(down.pointer) === row.value && form.get(across.pointer) === column.value;
    const onchange = () => {
      form.set(down.pointer, row.value);
      form.set(across.pointer, column.value);
    };
    const props = {
      type: "radio",
      name: `${form.id}/pair`,
      "aria-label": `${row.label} + ${column.label}`,
    };
    return h("label.chip", {}, h("input", { ...props, checked, onchange }), h("span", {}, d10("")));
  };
  /** @type {Option[]} */
  const columns = across.options ?? [];
  const chosen = columns.find(({ value }) => value === form.get(across.pointer));
  return h(
    "fieldset.field",
    {},
    h("legend", {}, `${down.label} + ${across.label}`),
    h(
      "div.pairs",
      { style: { "--columns": columns.length } },
      h("span"),
      columns.map((column) => head(across, column)),
      down.options?.map((row) => [head(down, row), columns.map((column) => cell(row, column))]),
    ),
    fault(form.takeFaults(down.pointer) + form.takeFaults(across.pointer), `${form.id}/pair!`) ||
      (chosen?.use && h("p.hint", {}, chosen.use)),
  );
}

/** Adds what the game says each rule word is used for. @param {FormField} field @param {Guide} guide */
function explained(field, { approaches = [], abilities = [] }) {
  if (!field.required || !field.options) return field;
  const terms = [...approaches, ...abilities];
  const options = field.options.map((option) => ({
    ...option,
    use: terms.find(({ name }) => name === option.value)?.use,
  }));
  return { ...field, options };
}

/** What a side throws. @param {Form} form @param {FormField[]} fields @param {Guide} guide */
export function choiceView(form, fields, guide) {
  const all = fields.map((field) => explained(field, guide));
  const [down, across] = all.filter((field) => field.required && field.type === "one");
  const rest = across ? all.filter((field) => field !== down && field !== across) : all;
  const drawn = (/** @type {boolean} */ required) =>
    rest.filter((field) => field.required === required).map((field) => fieldView(form, field));
  return [
    across && pairGrid(form, down, across),
    drawn(true),
    h("div.row.optional", {}, drawn(false)),
  ];
}

/** @param {Form} form @param {string} at @param {Guide} guide */
export const offSheetView = (form, at, guide) => [
  guide.ranges.edges &&
    rows(form, `${at}/gear`, "Other gear", { blank: "", max: guide.ranges.edges.max }, (row) =>
      text(form, row, "Other gear"),
    ),
  modifierRows(form, at, guide),
];

/** The values of a `choiceView` and an `offSheetView`.
 * @param {Form} form @param {FormField[]} fields @param {string} at */
export function choiceOf(form, fields, at) {
  const values = valuesOf(form, fields);
  const gear = filledIn(form.get(`${at}/gear`) ?? []);
  if (gear.length) values[`${at}/edges`] = [...(values[`${at}/edges`] ?? []), ...gear];
  values[`${at}/modifiers`] = filledIn(form.get(`${at}/modifiers`));
  return values;
}

/** @param {FormField[]} fields @param {Record<string, unknown>} values */
export const isComplete = (fields, values) =>
  fields.every(({ required, pointer }) => !required || values[pointer] !== undefined);

/** @param {{can?: Can[]}} subject @param {string} action */
export const offered = (subject, action) =>
  (subject.can ?? []).filter((can) => can.action === action);
