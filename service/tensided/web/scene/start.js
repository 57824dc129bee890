// The form that starts a fight.

/** @import {Character} from "../client.js" */
/** @import {Session} from "../state/session.js" */
import { go } from "../address.js";
import { fieldsAt, offered } from "../forms/can-fields.js";
import { formView, problem, submit } from "../ui/buttons.js";
import { goTo, h } from "../ui/dom.js";
import { chips, text, tick } from "../ui/fields.js";
import { formFor, InputError } from "../ui/form.js";
import { idOptions } from "../ui/words.js";

/** With more characters than this, only the heroes start ticked. */
const SMALL_CAST = 12;

/** "Thug" for "Thug 2". @param {Character} character */
const stemOf = ({ name }) => name.replace(/ \d+$/, "");

/** @param {Session} session */
export function startForm(session) {
  const [can] = offered(session.me, "scene");
  if (!can) return undefined;
  const isHero = (/** @type {Character} */ { kind }) => kind === "hero";
  const cast = session.characters
    .values()
    .toSorted((a, b) => Number(isHero(b)) - Number(isHero(a)));
  const likely = cast.filter(
    (each) => isHero(each) || (cast.length <= SMALL_CAST && each.kind === "npc"),
  );
  const orders = fieldsAt(can, "/order")[0]?.options ?? [];
  const form = formFor("fight");
  form.follow({
    name: "Fight",
    order: orders[0]?.value,
    together: true,
    turns: likely.map(({ id }) => id),
  });
  const chosen = cast.filter(({ id }) => form.get("/turns").includes(id));
  const groupOf = (/** @type {Character} */ character) => {
    const alike = chosen.filter((each) => !isHero(each) && stemOf(each) === stemOf(character));
    return alike.length > 1 && alike.includes(character) ? stemOf(character) : undefined;
  };
  const start = async () => {
    if (!chosen.length) throw new InputError("Choose who is in it.", "/turns");
    const turns = chosen.map((each) => ({
      character_id: each.id,
      group: form.get("/together") ? groupOf(each) : undefined,
    }));
    const values = { "/name": form.get("/name"), "/order": form.get("/order"), "/turns": turns };
    session.keepScene(await session.perform(can, values, form.key));
    form.reset();
    go({ as: undefined }, { replace: true });
    goTo("scene");
  };
  return formView(
    "Start a fight",
    chips(form, "/turns", "Who is in it", idOptions(cast), { many: true }),
    chosen.some(groupOf) && tick(form, "/together", "Copies of one NPC act together"),
    orders.length > 1 && chips(form, "/order", "Turns go by", orders, { look: "segments" }),
    text(form, "/name", "Name"),
    h("div.launch", {}, problem(form), submit(form, "Start", start, "primary big")),
  );
}
