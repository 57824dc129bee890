// A GM's rulings on a roll: correct, settle, reopen, strike and void.

/** @import {Can, StoredRoll} from "../client.js" */
/** @import {Context} from "./steps.js" */
/** @import {Session} from "../state/session.js" */
import { applies, fieldView, offered } from "../forms/can-fields.js";
import { worded } from "../forms/terms.js";
import { action, confirmed, fold, formView, problem, submit } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { select } from "../ui/fields.js";
import { formFor } from "../ui/form.js";
import { same } from "../ui/merge.js";
import { sideAt } from "./sides.js";
import { perform } from "./steps.js";

/** @param {StoredRoll} roll @param {string} pointer */
const termOf = (roll, pointer) =>
  pointer
    .split("/")
    .slice(1)
    .reduce((/** @type {any} */ place, name) => place?.[name], roll);

/** The form that corrects a roll, and the terms that differ in it.
 * @param {StoredRoll} roll */
export function correctionOf(roll) {
  const form = formFor(`ruling-${roll.id}`);
  const fields = offered(roll, "correct")[0]?.fields ?? [];
  const names = fields.map(({ pointer }) => pointer.split("/")[1]);
  form.follow(
    Object.fromEntries([...names, "intent"].map((name) => [name, termOf(roll, `/${name}`)])),
  );
  const edited = fields.filter(
    (field) =>
      applies(form, field) &&
      !same(form.get(field.pointer) || "", termOf(roll, field.pointer) || ""),
  );
  // An empty text clears a term, where leaving it out would keep it.
  const values = Object.fromEntries(
    edited.map(({ pointer }) => [pointer, form.get(pointer) ?? ""]),
  );
  return { form, values, isUnsaved: edited.length > 0 };
}

/** @param {Context} context @param {Can} can @param {() => unknown} save */
const correctionForm = ({ session, form }, can, save) =>
  formView(
    "Correct the roll",
    h(
      "div.row",
      {},
      can.fields.map((field) =>
        field.pointer === "/visibility"
          ? select(form, field.pointer, field.label, field.options ?? [])
          : fieldView(session, form, worded(field)),
      ),
    ),
    submit(form, "Save the correction", save, ""),
  );

/** @param {Session} session @param {StoredRoll} roll */
export function rulingsView(session, roll) {
  const [correct] = offered(roll, "correct");
  if (!correct) return undefined;
  const { form, values, isUnsaved } = correctionOf(roll);
  const context = { session, roll, form };
  const save = async () => {
    const saved = await perform(context, correct, values, `${form.key}-correct`);
    form.reset();
    return saved;
  };
  const settle = async () => {
    const [can] = offered(isUnsaved ? await save() : roll, "settle");
    // A correction may itself have settled the roll.
    if (can) await perform(context, can);
  };
  const run = (/** @type {Can} */ can) => () => perform(context, can);
  const strike = (/** @type {Can} */ can) => {
    const { name } = sideAt(roll, { side: "reaction", index: can.body.index });
    return confirmed(
      form,
      `Strike out ${name}`,
      "It counts for nothing, and is refunded.",
      run(can),
    );
  };
  const inside = () => [
    correctionForm(context, correct, save),
    h(
      "div.row",
      {},
      offered(roll, "reopen").map((can) => action(form, can.label, run(can), { class: "small" })),
      offered(roll, "strike").map(strike),
      offered(roll, "void").map((can) =>
        confirmed(form, can.label, "It never happened, and what it cost is returned.", run(can)),
      ),
    ),
  ];
  return h(
    "div.rulings",
    {},
    fold(form, "Correct or void", inside, isUnsaved ? ["A correction is not saved yet"] : []),
    offered(roll, "settle").map((can) =>
      action(form, isUnsaved ? "Save and settle" : can.label, settle, {
        class: roll.outcome && roll.hold ? "small bright" : "small",
      }),
    ),
    problem(form),
  );
}
