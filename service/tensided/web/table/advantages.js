// The lists of Advantages and of the GM's Drama Tokens.

/** @import {Guide} from "../service.js" */
/** @import {Session} from "./session.js" */
import { action, fold, formView, problem, submit } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { number, select, text } from "../ui/fields.js";
import { filledIn, formFor } from "../ui/form.js";
import { bonus, counted, idOptions } from "../ui/words.js";

/** @param {Session} session @param {string} id @param {string} name @param {string} about
 * @param {[label: string, method: string, path: string]} gmAction */
function holding(session, id, name, about, [label, method, path]) {
  const form = formFor(`holding-${id}`);
  const run = () => session.api.request(method, path, { key: form.key });
  return h(
    "li",
    { key: id },
    h("div.grows", {}, h("b", {}, name), h("p.hint", {}, about)),
    session.isGm && action(form, label, run, { class: "small", "aria-label": `${label} ${name}` }),
    problem(form),
  );
}

/** @param {Session} session @param {Guide} guide */
function grantForm(session, guide) {
  const range = guide.ranges.advantage_dice;
  const form = formFor("advantage", () => ({ dice: range.max }));
  const grant = async () => {
    await session.api.request("POST", "/advantages", {
      body: filledIn(form.values),
      key: form.key,
    });
    form.reset();
  };
  return fold(form, "Grant an Advantage", () =>
    formView(
      "Grant an Advantage",
      h("div.row", {}, text(form, "/name", "Name"), number(form, "/dice", "Dice", range)),
      select(form, "/holder_id", "Held by", idOptions(session.characters.values()), "Anyone"),
      problem(form),
      submit(form, "Grant", grant, ""),
    ),
  );
}

/** @param {Session} session @param {Guide} guide */
export function advantagesView(session, guide) {
  if (!guide.ranges.advantage_dice) return undefined;
  const nameOf = (id = "") => session.characters.get(id)?.name ?? "someone";
  const advantages = session.advantages.map(({ id, name, dice, uses, holder_id }) => {
    const about = `${bonus({ dice })} · ${counted(uses, "use")} · for ${holder_id ? nameOf(holder_id) : "anyone"}`;
    return holding(session, id, name, about, ["Remove", "DELETE", `/advantages/${id}`]);
  });
  const tokens = session.dramaTokens.map(({ id, trait, character_id }) =>
    holding(session, id, trait, `against ${nameOf(character_id)}`, [
      "Spend",
      "POST",
      `/drama-tokens/${id}/spend`,
    ]),
  );
  const section = (
    /** @type {string} */ name,
    /** @type {unknown[]} */ items,
    /** @type {unknown} */ more,
  ) =>
    (items.length > 0 || more) &&
    h(
      "section.panel",
      { "aria-label": name },
      h("h2", {}, name),
      items.length > 0 && h("ul.lines", {}, items),
      more,
    );
  return [
    section("Drama Tokens", tokens, undefined),
    section("Advantages", advantages, session.isGm && grantForm(session, guide)),
  ];
}
