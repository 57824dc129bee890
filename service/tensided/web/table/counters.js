// A character's counters, and the form that adjusts one.

/** @import {Character} from "../client.js" */
/** @import {Guide} from "../service.js" */
/** @import {Session} from "./session.js" */
import { formView, problem, submit } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { formFor } from "../ui/form.js";
import { fieldView, offered, valuesOf } from "./can-fields.js";

/** @param {Session} session @param {Character} character @param {Guide} guide */
export function countersView(session, character, guide) {
  const { counters } = character;
  if (!counters) return undefined;
  const form = formFor(`counters-${character.id}`);
  const offerFor = (/** @type {string} */ name) =>
    offered(character, "adjust").find((can) => can.body.counter === name);
  const tiles = guide.counters.map(({ name, label }) => {
    const parts = [h("b", {}, counters[name]), " ", h("span", {}, label)];
    const look = counters[name] ? name : "zero";
    const can = offerFor(name);
    if (!can) return h("div.counter", { class: look }, parts);
    const open = form.get("/counter") === name;
    const onclick = () => {
      form.reset();
      if (!open) form.values = { counter: name, delta: Math.min(1, can.fields[0].max ?? 1) };
    };
    return h(
      "button.counter",
      { type: "button", class: look, title: can.label, "aria-expanded": open, onclick },
      parts,
    );
  });
  const can = offerFor(form.get("/counter"));
  const adjusting =
    can &&
    formView(
      can.label,
      h(
        "div.row",
        {},
        can.fields.map((field) => fieldView(form, field)),
      ),
      submit(
        form,
        can.label,
        async () => {
          session.keepCharacter(
            await session.api.perform(can, valuesOf(form, can.fields), { key: form.key }),
          );
          form.reset();
        },
        "",
      ),
    );
  return [h("div.counters", {}, tiles), adjusting, problem(form)];
}
