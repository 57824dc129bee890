// The spends on offer, each with the chance of winning that it would buy.

/** @import {Throw} from "../client.js" */
/** @import {Form} from "../ui/form.js" */
import { action } from "../ui/buttons.js";
import { h } from "../ui/dom.js";

/** @typedef {{label: string, chance?: string, run?: () => unknown}} Offer Used up without `run`. */

/** @param {Form} form @param {Throw} thrown @param {number | undefined} die @param {Offer[]} offers */
export function spendButtons(form, thrown, die, offers) {
  const picked = thrown.dice?.[die ?? -1];
  const buttons = offers.map(({ label, chance, run }) => {
    if (!run) return h("p.spend.used", { key: label }, h("s", {}, label));
    const worth = h("span.worth", {}, chance && [h("b", {}, chance), " to win"]);
    return action(form, [h("span", {}, label), " ", worth], run, { key: label, class: "spend" });
  });
  const hint = picked
    ? `A re-roll takes the ${picked.face} that you picked.`
    : "Tap a die to choose which is re-rolled.";
  return [h("p.hint", {}, hint), h("div.spends", {}, buttons)];
}
