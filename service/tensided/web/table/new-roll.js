// A roll that is being put together: who makes it, what they throw and what it is against.

/** @import {Can, Character, FormField, Odds, StoredRoll} from "../client.js" */
/** @import {Answer} from "../ui/queries.js" */
/** @import {Session} from "../state/session.js" */
import { go, here } from "../address.js";
import { Against, isOpposition } from "../forms/against.js";
import { audience, AUDIENCE } from "../forms/audience.js";
import { firstMissing, offered, valuesOf, valuesToSend } from "../forms/can-fields.js";
import { sharedFields } from "../forms/choice.js";
import { worded } from "../forms/terms.js";
import { fill } from "../service.js";
import { goTo } from "../ui/dom.js";
import { formFor } from "../ui/form.js";
import { chanceToWin } from "../ui/odds.js";
import { current, query } from "../ui/queries.js";

/** In a fight these stay chosen from one roll to the next. Nothing that is spent does. */
const KEPT_IN_A_FIGHT = /^\/(intent|actor\/(powers?|edges))$/;

/** Pins a roll that was just made above the log, and takes the reader to it.
 * @param {Session} session @param {StoredRoll} roll */
export function showRoll(session, roll, { focus = true } = {}) {
  session.keepRoll(roll);
  session.queue.pin(roll.id);
  // A wide screen shows the log beside every tab, and a fight shows the pinned rolls.
  const isBeside = document.getElementById("story")?.checkVisibility?.() ?? false;
  if (here().tab === "roll" && !session.scene && !isBeside) go({ tab: "log" });
  goTo(`roll-${roll.id}`, { focus });
}

export class NewRoll {
  /**
   * @param {Session} session @param {string} formId
   * @param {Character[]} actors Each makes a roll of their own.
   * @param {Can[]} cans The entries that the form is drawn from.
   */
  constructor(session, formId, actors, cans) {
    this.session = session;
    this.actors = actors;
    this.can = cans[0];
    this.form = formFor(formId, () => ({ opponent: { dice: 3 } }));
    const fields = sharedFields(cans);
    const isChoice = (/** @type {FormField} */ { pointer }) => pointer.startsWith("/actor/");
    this.choice = fields.filter(isChoice);
    this.terms = fields
      .filter(
        (field) => !isChoice(field) && !isOpposition(field) && !AUDIENCE.includes(field.pointer),
      )
      .map(worded);
    const actorIds = actors.map(({ id }) => id);
    this.against = new Against(session, this.form, fields, actorIds);
    if (actors.length > 1) this.against.most = actors.length;
    this.audience = audience(session);
  }

  /** One character rolls against all the targets. A group shares them out, in turn. */
  get #parts() {
    const { actors } = this;
    const { ids } = this.against;
    if (actors.length === 1 || ids.length < 2) return [{ actors, targets: ids }];
    return ids
      .map((id, at) => ({ actors: actors.filter((_, n) => n % ids.length === at), targets: [id] }))
      .filter((part) => part.actors.length > 0);
  }

  /** @param {Character} actor @param {string[]} targets @param {Record<string, unknown>} values */
  #body({ id }, targets, values) {
    const all = { ...values, ...this.audience.values, ...this.against.values(targets) };
    return fill(this.can, { ...all, "/actor/character_id": id });
  }

  /** The odds for each part of the roll, once enough is chosen. @returns {Answer[]} */
  previews() {
    const { session, form } = this;
    if (this.can.body.actor.wait || firstMissing(session, form, this.choice)) return [];
    const unworded = this.terms.filter(({ type }) => type !== "text");
    const values = valuesOf(session, form, [...this.choice, ...unworded]);
    return this.#parts.map(({ actors: [actor], targets }, index) => {
      const body = this.#body(actor, targets, values);
      const state = [actor.id, ...targets].map((id) => session.characters.revision(id));
      const question = [body, state, session.me.campaign.settings];
      return query(`${form.id} ${index}`, question, () => session.api.previewRoll(body));
    });
  }

  /** What to show on a target: how many attack it, and the chance against it.
   * @param {string} id */
  prospect(id) {
    const at = this.#parts.findIndex(({ targets }) => targets.includes(id));
    if (at < 0) return "";
    const { actors, targets } = this.#parts[at];
    /** @type {Odds | undefined} */
    const odds = current(this.previews()[at]);
    const chance = chanceToWin(targets.length > 1 ? odds?.opponents?.[targets.indexOf(id)] : odds);
    if (this.actors.length === 1) return chance ?? "Target";
    return chance ? `${actors.length} × ${chance}` : `${actors.length} on it`;
  }

  /** Picks or drops a target. An attack starts with the first intent that has an effect.
   * @param {string} id */
  aim(id) {
    const harm = this.session.guide.intents?.find(({ effect }) => effect)?.name;
    if (this.form.get("/intent") === undefined) this.form.set("/intent", harm);
    this.against.toggle(id);
  }

  /** Makes the rolls, and empties the form. */
  async send() {
    const { session, form } = this;
    const values = valuesToSend(session, form, [...this.choice, ...this.terms]);
    const [group] = offered(session.me, "group");
    /** @type {StoredRoll[]} */
    const made = [];
    for (const [index, { actors, targets }] of this.#parts.entries()) {
      const body = this.#body(actors[0], targets, values);
      const { actor, ...terms } = body;
      const each = { ...actor, character_id: undefined };
      // Should a later part fail, trying again replays the earlier ones and does not repeat them.
      const key = `${form.key}-${index}`;
      const ids = actors.map(({ id }) => id);
      if (actors.length === 1) made.push(await session.perform({ ...this.can, body }, {}, key));
      else
        made.push(
          ...(await session.perform({ ...group, body: { ...terms, each, actors: ids } }, {}, key))
            .items,
        );
    }
    for (const roll of made) session.keepRoll(roll);
    if (made.length === 1 || !session.scene) showRoll(session, made[0]);
    const kept = [...this.choice, ...this.terms]
      .filter(({ required, pointer }) => required || KEPT_IN_A_FIGHT.test(pointer))
      .map(({ pointer }) => pointer);
    form.clear(session.scene && !this.can.body.actor.wait ? kept : ["/difficulty"]);
  }
}
