// The form of a pool that has no sheet behind it, drawn from what `/games` says.

/** @import {Form} from "../ui/form.js" */
/** @import {Guide, Term} from "../service.js" */
import { h } from "../ui/dom.js";
import { number, rows, select, text } from "../ui/fields.js";
import { bonusFields, modifierRows } from "../ui/pools.js";
import { freeName, termOptions, title } from "../ui/words.js";

/** @param {Guide} guide */
const basesOf = ({ attributes, approaches, abilities }) =>
  /** @type {[string, Term[]][]} */ (
    Object.entries({ attribute: attributes, approach: approaches, ability: abilities }).filter(
      ([, terms]) => terms,
    )
  );

/** Enough dice for the first chart to have a shape. @param {Guide} guide */
export const firstPool = (guide) =>
  Object.fromEntries(
    basesOf(guide).map(([part, [first]]) => [part, { name: first.name, rating: 3 }]),
  );

/** @param {Form} form @param {string} at @param {Guide} guide */
export function poolFields(form, at, guide) {
  const { power_rating, edges, power_dice, advantage_dice, hero_points } = guide.ranges;
  const bases = basesOf(guide).map(([part, terms]) =>
    h(
      "div.row",
      {},
      select(form, `${at}/${part}/name`, title(part), termOptions(terms), "Any"),
      number(form, `${at}/${part}/rating`, `${title(part)} dice`, terms[0]),
    ),
  );
  // Names must differ within a pool, so each new row starts with one of its own.
  const taken = ["powers", "progression", "edges"]
    .flatMap((part) => form.get(`${at}/${part}`) ?? [])
    .map((each) => each.name ?? each);
  const bonuses = (/** @type {string} */ part, /** @type {string} */ noun) =>
    rows(form, `${at}/${part}`, noun, { blank: { name: freeName(noun, taken), dice: 1 } }, (row) =>
      bonusFields(form, row, noun, guide),
    );
  return [
    bases,
    h(
      "div.extras",
      {},
      power_rating &&
        number(form, `${at}/power/rating`, "Power Rating", { ...power_rating, placeholder: "0" }),
      hero_points &&
        number(form, `${at}/hero_points`, "Hero Points", { ...hero_points, placeholder: "0" }),
      edges &&
        rows(
          form,
          `${at}/edges`,
          "Edge",
          { blank: freeName("Gear", taken), max: Number(form.get("/rules/max_edges")) },
          (row) => text(form, row, "Edge"),
        ),
      power_dice && bonuses("powers", "Power"),
      modifierRows(form, `${at}/modifiers`, guide),
      advantage_dice &&
        rows(
          form,
          `${at}/advantages`,
          "Advantage",
          { blank: { dice: advantage_dice.max } },
          (row) => [
            text(form, `${row}/name`, "Advantage"),
            number(form, `${row}/dice`, "Dice", advantage_dice),
          ],
        ),
      power_dice && bonuses("progression", "Borrowed Power"),
    ),
  ];
}
