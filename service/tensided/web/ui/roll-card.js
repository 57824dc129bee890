// One renderer for every roll: either game, opposed or not, stored or not.

/** @import {Roll, SetbackAnswer, Source, SpendMade, Throw} from "../client.js" */
/** @import {Picking} from "./dice.js" */
/** @import {Form} from "./form.js" */
import { action } from "./buttons.js";
import { thrownDice } from "./dice.js";
import { h } from "./dom.js";
import { bonus, counted, signed, title, when } from "./words.js";

/** @typedef {"actor" | "opponent"} Side */

/** @type {Record<string, string>} */
const WORDS = {
  server: "Thrown by the server",
  entered: "Entered by hand",
  seed: "From a seed",
  success_at_cost: "Success at a cost",
  private: "Private",
  gm: "GM only",
};
const NAMED_BY_RULE = ["attribute", "approach", "ability"];

/** @param {Roll} roll @returns {Side[]} */
export const sidesOf = (roll) => (roll.opponent ? ["actor", "opponent"] : ["actor"]);

/** @param {Roll} roll @param {string} [side] */
export const throwOf = (roll, side) => (side === "opponent" && roll.opponent) || roll.actor;

/** @param {Roll} roll @param {string} [side] */
export function nameOf(roll, side) {
  const unnamed = side === "opponent" ? "The opposition" : roll.id ? "Someone" : "You";
  return throwOf(roll, side).name ?? unnamed;
}

/** @param {Source} source */
function sourceView({ kind, name, dice, flat }) {
  const isBase = NAMED_BY_RULE.includes(kind);
  const label = name ? (isBase ? title(name) : name) : title(kind);
  const amounts =
    isBase || kind === "dice"
      ? [dice]
      : [dice && `${signed(dice)}d`, flat && signed(flat)].filter(Boolean);
  return h("li", { title: title(kind) }, h("bdi", {}, label), " ", h("b", {}, amounts.join(" ")));
}

/** @param {SpendMade} spend */
const spendView = (spend) =>
  h(
    "li.spent",
    {},
    title(spend.kind),
    spend.name && [": ", h("bdi", {}, spend.name)],
    " ",
    h("b", {}, bonus(spend)),
  );

/** @param {SetbackAnswer} answer */
function setbackView({ kind, text, cost, accepted }) {
  const price = cost && cost.kind !== "other" ? `: ${cost.amount} ${title(cost.kind)}` : "";
  const fate = accepted === undefined ? "" : accepted ? ", accepted" : ", declined";
  return h(
    "blockquote.setback-answer",
    {},
    h("b", {}, title(kind) + price + fate),
    h("p", {}, text),
  );
}

/** @param {Roll} roll @param {Side} side */
function unthrown(roll, side) {
  const waits = roll.waiting_for?.some((wait) => wait.side === side && wait.for === "throw");
  const called = Object.values(throwOf(roll, side).fixed ?? {})
    .map(title)
    .join(" + ");
  if (waits) return `Yet to throw ${called}`.trim();
  return roll.status === "void" && !roll.secret ? "Never thrown" : "Behind the GM’s screen";
}

/** @param {Roll} roll @param {Side} side @param {Picking} [picking] */
function throwView(roll, side, picking) {
  const thrown = throwOf(roll, side);
  const { pool, score, dice, dice_from: from = "" } = thrown;
  const name =
    roll.opponent &&
    h("p.side-name", {}, nameOf(roll, side), roll.winner === side && h("span.tag", {}, "Wins"));
  if (!dice) return [name, h("p.unthrown", {}, unthrown(roll, side))];
  const unit = thrown.setback === undefined ? "total" : score === 1 ? "hit" : "hits";
  return [
    name,
    h(
      "div.throw",
      {},
      thrownDice(thrown, picking),
      h("p.score", {}, h("strong", {}, score), " ", unit),
    ),
    h(
      "ul.sources",
      { "aria-label": "Where the dice came from" },
      pool?.sources?.map(sourceView) ??
        (pool?.flat ? h("li", {}, h("b", {}, signed(pool.flat))) : ""),
      thrown.spends?.filter((spend) => spend.when === "after").map(spendView),
      pool?.ignores_scale && h("li", {}, "Ignores Scale"),
      h("li.origin", { class: from }, WORDS[from] ?? title(from)),
    ),
    thrown.setback_answer && setbackView(thrown.setback_answer),
  ];
}

/** @param {Roll} roll */
function verdict(roll) {
  const { outcome, difficulty, difficulty_label: named, additional_successes: more, effect } = roll;
  const owed = roll.waiting_for?.find((wait) => wait.for !== "throw");
  const facts = [
    difficulty && `Difficulty ${difficulty}${named ? `, ${named}` : ""}`,
    !difficulty && roll.secret && !roll.opponent && "Secret Difficulty",
    // An outcome is the actor's, which a defender who has just won needs to be told.
    roll.opponent && outcome && roll.id && `for ${nameOf(roll)}`,
    roll.opponent && roll.margin && `by ${Math.abs(roll.margin)}`,
    more && counted(more, "Additional Success", "Additional Successes"),
    effect
      ? `${effect.amount} ${title(effect.kind)}`
      : roll.intent && `Intent: ${title(roll.intent)}`,
    roll.opponent?.setback && `Setback for ${nameOf(roll, "opponent")}`,
    owed && (owed.for === "cost" ? `${nameOf(roll, owed.side)} to choose` : "GM to answer"),
  ].filter(Boolean);
  if (!outcome && !facts.length) return undefined;
  const stamp = outcome && h("strong.stamp", { class: outcome }, WORDS[outcome] ?? title(outcome));
  return h("p.verdict", {}, stamp, h("span", {}, facts.join(" · ")));
}

/** @param {Roll} roll @param {string} [author] */
function heading(roll, author) {
  const { status = "settled", visibility = "table", created_at: at } = roll;
  const tags = [
    roll.secret && "Secret",
    visibility !== "table" && (WORDS[visibility] ?? title(visibility)),
    status !== "settled" && title(status),
  ];
  const who = roll.actor.name ?? (roll.actor.pool?.sources && author) ?? nameOf(roll);
  return h(
    "header",
    {},
    h(
      "h3",
      {},
      h("bdi", {}, who),
      roll.opponent && [h("small", {}, " vs "), h("bdi", {}, nameOf(roll, "opponent"))],
    ),
    tags.map((tag) => tag && h("span.tag", {}, tag)),
    at &&
      h(
        "time",
        { datetime: at },
        author && author !== who && [h("bdi", {}, author), " · "],
        when(at),
      ),
  );
}

/**
 * @param {string} id @param {Roll} roll
 * @param {{author?: string, picking?: (side: Side) => Picking | undefined, controls?: unknown}} more
 */
export const rollView = (id, roll, { author, picking, controls }) =>
  h(
    "article.roll",
    { id, key: id, tabindex: -1, class: roll.status },
    heading(roll, author),
    roll.action && h("p.caption", { dir: "auto" }, roll.action),
    sidesOf(roll).map((side) =>
      h(
        "div.side",
        { role: "group", "aria-label": nameOf(roll, side) },
        throwView(roll, side, picking?.(side)),
      ),
    ),
    verdict(roll),
    controls,
  );

/** A form's choice of the die to re-roll. @param {Form} form @returns {Picking} */
export const pickingIn = (form) => ({
  picked: form.get("/die"),
  pick: (die) => form.set("/die", die),
});

/** The spends on offer, each with the chance of winning that it would buy.
 * @param {Form} form @param {Throw} thrown
 * @param {{label: string, chance?: string, run: () => unknown}[]} offers */
export function spendsView(form, thrown, offers) {
  const picked = thrown.dice?.[form.get("/die")];
  const offered = offers.map(({ label, chance, run }) => {
    const worth = chance && h("span.worth", {}, h("b", {}, chance), " to win");
    return action(form, [h("span", {}, label), " ", worth], run, { key: label, class: "spend" });
  });
  return [
    h(
      "p.hint",
      {},
      picked
        ? `A re-roll takes the ${picked.face} that you picked.`
        : "Tap the die to re-roll, or leave it to the referee.",
    ),
    h("div.spends", {}, offered),
  ];
}
