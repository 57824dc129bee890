// Dice that look like d10s. Each kind has a shape or a mark of its own, and not only a colour.

/** @import {Die, Throw} from "../client.js" */
import { h } from "./dom.js";
import { counted, title } from "./words.js";

/** @typedef {{picked?: number, pick: (index: number | undefined) => void}} Picking */
/** @typedef {{picking?: Picking, keptBetter?: boolean}} Drawing */

const OUTLINE = "M24 2 46 20v11L24 46 2 31V20z";
const FRONT = "M24 2 39 30 24 39 9 30z";
const RIDGES = "M39 30l7 1M9 30l-7 1m22 8v7";
const BURST = Array.from({ length: 28 }, (_, step) => {
  const [reach, angle] = [step % 2 ? 22 : 29.5, (step * Math.PI) / 14];
  return `${(24 + reach * Math.sin(angle)).toFixed(1)},${(25 - reach * Math.cos(angle)).toFixed(1)}`;
}).join(" ");
const MOST_BLANKS = 24;

/** @param {string | number} face */
const drawD10 = (face, burst = false) =>
  h(
    "svg.d10",
    { viewBox: "0 0 48 48", "aria-hidden": true },
    burst && h("polygon.burst", { points: BURST }),
    h("path.body", { d: OUTLINE }),
    h("path.front", { d: FRONT }),
    h("path.ridges", { d: RIDGES }),
    h("path.rim", { d: OUTLINE }),
    h("text", { x: 24, y: 31 }, face),
  );

/** A log holds hundreds of dice, and a view that is the same object is not patched again. */
const pictures = new Map();

/** @param {string | number} face */
export function d10(face, burst = false) {
  const name = `${face} ${burst}`;
  if (!pictures.has(name)) pictures.set(name, drawD10(face, burst));
  return pictures.get(name);
}

/** @param {Die} die @param {boolean} keptBetter */
function describe({ face, hits, replaced, added_by }, keptBetter) {
  const notes = [
    hits ? counted(hits, "hit") : "",
    replaced && `${keptBetter ? "kept over" : "re-rolled from"} ${replaced.join(", then ")}`,
    added_by && `added by ${title(added_by)}`,
  ];
  return [face, ...notes.filter(Boolean)].join(", ");
}

/** @param {Die} die @param {number} index @param {Drawing} how */
function thrownDie(die, index, { picking, keptBetter = false }) {
  const { face, hits, replaced, added_by } = die;
  const looks = [
    hits === 0 && "miss",
    hits && (hits > 1 ? "double" : "hit"),
    replaced && "replaced",
    added_by && "added",
  ];
  const label = describe(die, keptBetter);
  const pressed = picking?.picked === index;
  const role = picking
    ? {
        type: "button",
        "aria-pressed": pressed,
        onclick: () => picking.pick(pressed ? undefined : index),
      }
    : { role: "img", "aria-label": label };
  return h(
    picking ? "button.die" : "span.die",
    {
      ...role,
      // A new key makes a new element, which tumbles in.
      key: `${index} ${replaced?.length}`,
      class: looks.filter(Boolean).join(" "),
      title: label,
      style: { "--nth": Math.min(index, 12) },
    },
    d10(face, Number(hits) > 1),
    picking && h("span.unseen", {}, `Die ${index + 1}: ${label}`),
    h(
      "span.mark",
      { "aria-hidden": true },
      Array.from({ length: hits ?? 0 }, () => h("i.pip")),
      replaced && [keptBetter ? "over" : "was", h("s", {}, replaced.at(-1))],
      added_by && !replaced && "added",
    ),
  );
}

const automaticHits = (count = 0) =>
  Array.from({ length: count }, () =>
    h(
      "span.die.automatic",
      { role: "img", "aria-label": "automatic hit", title: "automatic hit" },
      d10("★"),
      h("span.mark", {}, "auto"),
    ),
  );

/** @param {Throw} side @param {Drawing} how */
export const thrownDice = ({ dice = [], pool }, how) =>
  h(
    "div.dice",
    { class: dice.length > 20 ? "crowd" : "" },
    dice.map((die, index) => thrownDie(die, index, how)),
    automaticHits(pool?.automatic_hits),
  );

/** Dice without faces, for a pool that is not yet thrown. @param {{dice: number, automatic_hits?: number}} pool */
export const blankDice = ({ dice, automatic_hits }) =>
  h(
    "div.dice.blank",
    { "aria-hidden": true },
    Array.from({ length: Math.min(dice, MOST_BLANKS) }, () => h("span.die", {}, d10(""))),
    dice > MOST_BLANKS && h("b", {}, `+${dice - MOST_BLANKS}`),
    automaticHits(automatic_hits),
  );
