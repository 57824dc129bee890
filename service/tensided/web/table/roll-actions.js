// The buttons and forms on a stored roll's card, drawn from its `can`.

/** @import {Can, StoredRoll} from "../client.js" */
/** @import {Form} from "../ui/form.js" */
/** @import {Guide} from "../service.js" */
/** @import {Session} from "./session.js" */
/** @import {Side} from "../ui/roll-card.js" */
import { fill, TensidedError } from "../service.js";
import { query } from "../ui/queries.js";
import { action, confirmed, fold, formView, problem, submit } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { chips } from "../ui/fields.js";
import { filledIn, formFor } from "../ui/form.js";
import { chanceToWin, oddsView } from "../ui/odds.js";
import { faces, facesField } from "../ui/pools.js";
import { nameOf, pickingIn, rollView, sidesOf, spendsView, throwOf } from "../ui/roll-card.js";
import { percent } from "../ui/words.js";
import {
  choiceOf,
  choiceView,
  fieldView,
  isComplete,
  offered,
  offSheetView,
  termView,
  valuesOf,
} from "./can-fields.js";
import { effectView } from "./roll-terms.js";

/** @typedef {{session: Session, guide: Guide, roll: StoredRoll, form: Form}} RollContext */

const MOST_COMPARED = 3;

/** Does what a roll offers. If the roll had moved on, it is fetched and the form is left as it is.
 * @param {Omit<RollContext, "guide">} context @param {Can} can @param {Record<string, unknown>} [values] */
export async function perform({ session, roll, form }, can, values, key = form.key) {
  try {
    session.keepRoll(await session.api.perform(can, values, { key }));
    // Folds stay as they are: whoever throws real dice will throw them again.
    form.clear();
  } catch (error) {
    if (error instanceof TensidedError && error.status === 409) {
      session.keepRoll(await session.api.getRoll(roll.id));
    }
    throw error;
  }
}

/** @param {RollContext} context @param {Can} can */
function throwForm(context, can) {
  const { session, guide, roll, form } = context;
  const values = choiceOf(form, can.fields, "");
  const preview = (/** @type {string} */ slot, /** @type {Record<string, unknown>} */ given) => {
    const body = { ...fill(can, given), version: undefined };
    const load = () => session.api.request("POST", `/rolls/${roll.id}/preview`, { body });
    return isComplete(can.fields, given)
      ? query(form.id + slot, [body, roll.version], load)
      : undefined;
  };
  // Between a few options, such as Dodge and Toughness, each shows its odds before it is chosen.
  const fields = can.fields.map((field) => {
    if (!field.required || !field.options || field.options.length > MOST_COMPARED) return field;
    const options = field.options.map((option) => {
      const chance = chanceToWin(
        preview(option.value, { ...values, [field.pointer]: option.value })?.value,
        can.side,
      );
      return { ...option, note: chance && `${chance} to win` };
    });
    return { ...field, options };
  });
  const odds = preview("", values);
  form.warning = odds?.error?.code === "wrong_state" ? undefined : odds?.error;
  const run = () =>
    perform(context, can, { ...choiceOf(form, can.fields, ""), "/faces": faces(form, "/faces") });
  return formView(
    `Throw for ${nameOf(roll, can.side)}`,
    choiceView(form, fields, guide),
    fold(form, session.mayEnterFaces ? "Extras and real dice" : "Extras", () => [
      offSheetView(form, "", guide),
      session.mayEnterFaces && facesField(form, "/faces"),
    ]),
    odds && oddsView(odds, { side: can.side, difficulty: roll.difficulty }),
    h("div.launch", {}, submit(form, can.label, run)),
  );
}

/** A throw with this score. `/odds/improve` wants the sources, which a hidden sheet leaves out.
 * @param {number} score */
function standIn(score) {
  const flat = score - 1;
  const sources = [
    { kind: "dice", dice: 1, flat: 0 },
    { kind: "modifier", dice: 0, flat },
  ];
  return {
    pool: { sources, dice: 1, flat },
    dice: [{ face: 1 }],
    spends: [],
    score,
    dice_from: "entered",
  };
}

/** The chance of winning after a spend, if this member may know it. @param {RollContext} context @param {Can} can */
function worthOf({ session, roll, form }, can) {
  // Lists and events come without chances.
  const whole = query(
    `whole ${roll.id}`,
    roll.can.map(({ body }) => body),
    () => session.api.getRoll(roll.id),
  );
  /** @type {Can[]} */
  const offers = whole.stale ? [] : (whole.value?.can ?? []);
  const chance = offers.find(({ label, side }) => label === can.label && side === can.side)?.chance;
  if (chance === undefined) return undefined;
  const die = can.fields.length ? form.get("/die") : undefined;
  // A re-roll has so few outcomes that a float holds its chance exactly enough.
  if (die === undefined) return percent(chance, can.fields.length ? 1 - chance : undefined);
  const other = sidesOf(roll).find((side) => side !== can.side);
  const body = {
    roll: other ? { ...roll, [other]: standIn(throwOf(roll, other).score ?? 0) } : roll,
    side: can.side,
    spend: { kind: can.body.kind, name: can.body.name, die },
  };
  const odds = query(form.id + can.label, [die, roll.version], () => session.api.oddsImprove(body));
  return odds.stale ? undefined : chanceToWin(odds.value, can.side);
}

/** @param {RollContext} context @param {Can[]} cans */
function spendForm(context, cans) {
  const { session, roll, form } = context;
  const offers = cans.map((can) => ({
    label: can.label,
    chance: worthOf(context, can),
    run: () =>
      perform(context, can, { ...valuesOf(form, can.fields), "/faces": faces(form, "/faces") }),
  }));
  return [
    spendsView(form, throwOf(roll, cans[0].side), offers),
    session.mayEnterFaces &&
      fold(form, "Real dice", () =>
        facesField(form, "/faces", "The re-rolled die first, then any added."),
      ),
  ];
}

/** @param {RollContext} context @param {Can[]} cans */
function setbackForm(context, cans) {
  const { form, roll } = context;
  const can = cans.find(({ body }) => body.kind === form.get("/kind")) ?? cans[0];
  form.values.kind = can.body.kind;
  form.values.cost ??= can.body.cost && { ...can.body.cost };
  const kinds = cans.map(({ body, label }) => ({ value: body.kind, label }));
  return formView(
    `Answer the Setback of ${nameOf(roll, can.side)}`,
    chips(form, "/kind", `A Setback for ${nameOf(roll, can.side)}`, kinds),
    can.fields.map((field) => fieldView(form, field)),
    submit(form, "Answer", () => perform(context, can, valuesOf(form, can.fields))),
  );
}

/** @param {RollContext} context @param {Can[]} cans */
const costButtons = (context, cans) =>
  h(
    "div.row",
    {},
    cans.map((can) =>
      action(context.form, can.label, () => perform(context, can), {
        class: can.body.accept ? "primary" : "",
      }),
    ),
  );

/** @param {Omit<RollContext, "form">} at @param {Side} side */
function sideControls(at, side) {
  const { session, roll } = at;
  const form = formFor(`side-${roll.id}-${side}`);
  const context = { ...at, form };
  const [throws, spends, costs, setbacks] = ["throw", "spend", "cost", "setback"].map((name) =>
    offered(roll, name).filter((can) => can.side === side),
  );
  form.warning = undefined;
  const draw = () => [
    throws.map((can) => throwForm(context, can)),
    spends.length > 0 && spendForm(context, spends),
    costs.length > 0 && costButtons(context, costs),
  ];
  const hasTurn = throws.length + spends.length + costs.length > 0;
  const inPerson = session.plays(roll, side);
  const actFor = `Act for ${nameOf(roll, side)}`;
  const parts = [
    hasTurn &&
      inPerson &&
      roll.can.some((can) => can.side && can.side !== side) &&
      h("p.side-name", {}, nameOf(roll, side)),
    hasTurn && (inPerson ? draw() : fold(form, actFor, draw)),
    setbacks.length > 0 && setbackForm(context, setbacks),
    problem(form),
  ];
  const rerolls = spends.some((can) => can.fields.length) && (inPerson || form.open.has(actFor));
  return {
    picking: rerolls ? pickingIn(form) : undefined,
    view:
      parts.some(Boolean) &&
      h("div.controls.stack", { class: inPerson || setbacks.length ? "" : "quiet" }, parts),
  };
}

/** @param {RollContext} context @param {Can} can */
function correctionForm(context, can) {
  const { session, guide, roll, form } = context;
  const hasEffect = can.fields.some(({ pointer }) => pointer === "/intent");
  const { action, difficulty, intent, visibility, secret, target_id, advantage } = roll;
  form.follow({ action, difficulty, intent, visibility, secret, target_id, advantage });
  const save = async () => {
    const { advantage, ...edits } = form.edits();
    const values = Object.entries({ ...edits, advantage: filledIn(advantage) });
    await perform(
      context,
      can,
      Object.fromEntries(values.map(([name, value]) => [`/${name}`, value])),
    );
    form.reset();
  };
  return formView(
    "Correct the roll",
    h(
      "div.row",
      {},
      can.fields.map((field) => termView(form, field, field.pointer === "/intent" ? "None" : "")),
    ),
    hasEffect && effectView(session, form, guide),
    submit(form, "Save the correction", save, ""),
  );
}

/** @param {Omit<RollContext, "form">} at */
function rulings(at) {
  const { roll } = at;
  const form = formFor(`ruling-${roll.id}`);
  const context = { ...at, form };
  const plain = (/** @type {string} */ name, /** @type {string} */ look) =>
    offered(roll, name).map((can) =>
      action(form, can.label, () => perform(context, can), { class: look }),
    );
  return offered(roll, "correct").map((correct) =>
    h(
      "div.rulings",
      {},
      fold(form, "Correct or void", () => [
        correctionForm(context, correct),
        h(
          "div.row",
          {},
          plain("reopen", "small"),
          offered(roll, "void").map((can) =>
            confirmed(form, can.label, "It never happened, and what it cost is returned.", () =>
              perform(context, can),
            ),
          ),
        ),
      ]),
      plain("settle", "small bright"),
      problem(form),
    ),
  );
}

/** @param {Session} session @param {Guide} guide @param {StoredRoll} roll */
export function storedRollView(session, guide, roll) {
  const at = { session, guide, roll };
  const sides = new Map(sidesOf(roll).map((side) => [side, sideControls(at, side)]));
  return rollView(`roll-${roll.id}`, roll, {
    author: session.members.get(roll.author_id ?? "")?.name,
    picking: (side) => sides.get(side)?.picking,
    controls: [[...sides.values()].map(({ view }) => view), rulings(at)],
  });
}
