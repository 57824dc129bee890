// One side's throw: its dice, its score and where they came from.

/** @import {Roll, SetbackAnswer, Source, SpendMade, Throw} from "../client.js" */
/** @import {Guide} from "../service.js" */
/** @import {Picking} from "../ui/dice.js" */
/** @import {Side} from "./sides.js" */
import { thrownDice } from "../ui/dice.js";
import { h } from "../ui/dom.js";
import { pastTheCap } from "../ui/house-rules.js";
import { bonus, counted, listed, signed, title } from "../ui/words.js";
import { keyOf } from "./sides.js";

/** @type {Record<string, string>} */
const ORIGINS = {
  server: "Thrown by the server",
  entered: "Entered by hand",
  seed: "From a seed",
};
const NAMED_BY_RULE = ["attribute", "approach", "ability"];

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
  const price = cost ? `: ${cost.amount} ${title(cost.kind)}` : "";
  const fate = accepted === undefined ? "" : accepted ? ", accepted" : ", declined";
  return h(
    "blockquote.setback-answer",
    {},
    h("b", {}, title(kind) + price + fate),
    h("p", {}, text),
  );
}

/** @param {Roll} roll @param {Throw} thrown */
function costView({ status }, { costs = /** @type {any} */ ({}) }) {
  const paid = Object.entries(costs)
    .filter(([, amount]) => amount)
    .map(([name, amount]) => counted(Number(amount), title(name).replace(/s$/, "")));
  const verb = status === "void" ? "Returned" : "Cost";
  return paid.length > 0 && h("p.hint", {}, `${verb}: ${listed(paid)}`);
}

/** @param {Roll} roll @param {Side} side */
function unthrown(roll, { key, thrown }) {
  const waits = roll.waiting_for?.some((wait) => keyOf(wait) === key && wait.for === "throw");
  const called = Object.values(thrown.fixed ?? {})
    .map(title)
    .join(" + ");
  if (waits) return `Yet to throw ${called}`.trim();
  return roll.status === "void" && !roll.secret ? "Never thrown" : "Behind the GM’s screen";
}

/** @param {Roll} roll @param {Side} side @param {Guide} guide @param {Picking} [picking] */
export function throwView(roll, side, guide, picking) {
  const { thrown } = side;
  const { pool, score, dice, dice_from: from = "" } = thrown;
  if (!dice) return h("p.unthrown", {}, unthrown(roll, side));
  const unit = thrown.setback === undefined ? "total" : score === 1 ? "hit" : "hits";
  const overflow = pastTheCap(pool, guide, roll.rules);
  return [
    h(
      "div.throw",
      {},
      thrownDice(thrown, { picking, keptBetter: roll.rules?.reroll_keeps === "better" }),
      h("p.score", {}, h("strong", {}, score), " ", unit),
    ),
    h(
      "ul.sources",
      { "aria-label": "Where the dice came from" },
      pool?.sources?.map(sourceView) ??
        (pool?.flat ? h("li", {}, h("b", {}, signed(pool.flat))) : ""),
      thrown.spends?.filter((spend) => spend.when === "after").map(spendView),
      pool?.ignores_scale && h("li", {}, "Ignores Scale"),
      overflow && h("li", {}, overflow),
      h("li.origin", { class: from }, ORIGINS[from] ?? title(from)),
    ),
    costView(roll, thrown),
    thrown.setback_answer && setbackView(thrown.setback_answer),
  ];
}
