// One member's copy of a campaign, kept current by the event stream.

/** @import {Advantage, Character, DramaToken, Event, Me, Member, StoredRoll} from "../client.js" */
/** @import {Sit} from "../main.js" */
import { remember } from "../seats.js";
import { HOME, Tensided, TensidedError } from "../service.js";
import { announce, redraw } from "../ui/dom.js";
import { throwOf } from "../ui/roll-card.js";

const WINDOW = 100;
const RETRY_MS = 2000;
// These change what the member may see of the past, so all is loaded afresh.
const RESHAPING = ["visibility", "owner_id", "role"];
const RULINGS = ["roll.corrected", "roll.reopened", "roll.voided"];

/** @template {{id: string}} T @param {T[]} items */
const byId = (items) => new Map(items.map((item) => [item.id, item]));

export class Session {
  /** @type {Me & {member: Member}} Set by the first load, before which nothing is drawn. */
  me = /** @type {any} */ (undefined);
  /** @type {Map<string, Member>} */
  members = new Map();
  /** @type {Map<string, Character>} */
  characters = new Map();
  /** @type {Map<string, StoredRoll>} */
  rolls = new Map();
  /** @type {Map<number, Event>} The events that a roll's card does not tell by itself. */
  notes = new Map();
  /** @type {Advantage[]} */
  advantages = [];
  /** @type {DramaToken[]} */
  dramaTokens = [];
  /** @type {"connecting" | "live" | "offline"} */
  status = "connecting";
  /** The log is loaded from just after this event. */
  oldest = 0;
  /** @type {number | undefined} Where the stream resumes. Without it, all is loaded. */
  #seq;
  /** @type {Map<string, () => Promise<unknown>>} */
  #outdated = new Map();
  #refreshing = false;
  #following = new AbortController();
  #onRefused;

  /** @param {string} token @param {boolean} isNew @param {Sit} sit @param {() => void} onRefused */
  constructor(token, isNew, sit, onRefused) {
    this.token = token;
    this.api = new Tensided(HOME, { token });
    this.sit = sit;
    /** Whether its link has yet to be put somewhere safe. */
    this.isNew = isNew;
    this.tab = isNew ? "campaign" : "roll";
    this.#onRefused = onRefused;
    document.addEventListener("visibilitychange", this.#restart);
    this.#restart();
  }

  close() {
    document.removeEventListener("visibilitychange", this.#restart);
    this.#following.abort();
  }

  get isGm() {
    return this.me.member.role === "gm";
  }

  get mayEnterFaces() {
    return this.isGm || this.me.campaign.settings.players_enter_faces;
  }

  /** Whether a side is this member's to play, rather than one that a GM could step in for.
   * @param {StoredRoll} roll @param {string} [side] */
  plays(roll, side) {
    if (!this.isGm) return true;
    const id = throwOf(roll, side).character_id;
    const player = id ? this.characters.get(id)?.owner_id : roll.author_id;
    return this.members.get(player ?? "")?.role !== "player";
  }

  /** The rolls that cannot go on without this member, newest first. */
  waiting() {
    const waits = (/** @type {StoredRoll} */ roll) =>
      roll.can.some(
        ({ action, side }) =>
          ["settle", "setback"].includes(action) ||
          (["throw", "cost"].includes(action) && this.plays(roll, side)),
      );
    const age = (/** @type {StoredRoll} */ roll) => Date.parse(roll.created_at ?? "");
    return [...this.rolls.values()].filter(waits).sort((a, b) => age(b) - age(a));
  }

  /** An answer and an event may come in either order. @param {StoredRoll} roll */
  keepRoll(roll) {
    if (roll.version >= (this.rolls.get(roll.id)?.version ?? 0)) this.rolls.set(roll.id, roll);
  }

  /** @param {Character} character */
  keepCharacter(character) {
    if (character.archived) this.characters.delete(character.id);
    else this.characters.set(character.id, character);
  }

  async loadEarlier() {
    const after = Math.max(0, this.oldest - WINDOW);
    for (const event of await this.#eventsBetween(after, this.oldest)) this.#record(event);
    this.oldest = after;
  }

  /** @param {number} after @param {number} last */
  async #eventsBetween(after, last) {
    /** @type {Event[]} */
    const events = [];
    for (let more = true; more && after < last;) {
      const page = await this.api.request("GET", "/events", { query: { after, limit: WINDOW } });
      events.push(...page.items);
      ({ more, last_seq: after } = page);
    }
    return events.filter(({ seq }) => seq <= last);
  }

  /** @param {Event} event */
  #record(event) {
    if (event.roll) this.keepRoll(/** @type {StoredRoll} */ (event.roll));
    const isNews = event.roll ? RULINGS.includes(event.kind) : event.kind !== "hidden";
    if (isNews) this.notes.set(event.seq, event);
  }

  #loadMembers = async () => (this.members = byId(await this.api.list("/members")));
  #loadCharacters = async () => (this.characters = byId(await this.api.list("/characters")));
  #loadAdvantages = async () => (this.advantages = await this.api.list("/advantages"));
  #loadDramaTokens = async () => (this.dramaTokens = await this.api.list("/drama-tokens"));

  async #unsettled() {
    const lists = ["waiting", "open"].map((status) => this.api.list("/rolls", { status }));
    return /** @type {StoredRoll[]} */ ((await Promise.all(lists)).flat());
  }

  /** @param {AbortSignal} signal */
  async #load(signal) {
    const me = /** @type {Session["me"]} */ (await this.api.getMe());
    const oldest = Math.max(0, me.last_seq - WINDOW);
    const [events, unsettled] = await Promise.all([
      this.#eventsBetween(oldest, me.last_seq),
      this.#unsettled(),
      this.#loadMembers(),
      this.#loadCharacters(),
      this.#loadAdvantages(),
      this.#loadDramaTokens(),
    ]);
    if (signal.aborted) return;
    Object.assign(this, { me, oldest, rolls: byId(unsettled), notes: new Map() });
    for (const event of events) this.#record(event);
    this.#seq = me.last_seq;
    remember({
      token: this.token,
      id: me.member.id,
      campaign: me.campaign.name,
      member: me.member.name,
    });
    redraw();
  }

  /** Notes what an event has put out of date. A burst of events then costs one request each.
   * @param {Event} event */
  #outdate({ kind, character_id: id }) {
    const [subject] = kind.split(".");
    const due = this.#outdated;
    if (subject === "member") due.set("members", this.#loadMembers);
    if (subject === "drama_token") due.set("tokens", this.#loadDramaTokens);
    if (subject === "advantage") {
      due.set("advantages", this.#loadAdvantages).set("characters", this.#loadCharacters);
    } else if (id && subject !== "drama_token") {
      due.set(id, async () => this.keepCharacter(await this.api.getCharacter(id)));
    }
    // What a roll offers depends on its characters' sheets, counters and Advantages.
    if (["advantage", "character", "counter"].includes(subject)) {
      due.set("rolls", async () =>
        (await this.#unsettled()).forEach((roll) => this.keepRoll(roll)),
      );
    }
    this.#refresh();
  }

  async #refresh() {
    if (this.#refreshing) return;
    this.#refreshing = true;
    for (const [name, load] of this.#outdated) {
      this.#outdated.delete(name);
      await load().catch(() => this.#reload());
      redraw();
    }
    this.#refreshing = false;
  }

  #reload() {
    this.#outdated.clear();
    this.#seq = undefined;
    if (!this.#following.signal.aborted) this.#restart();
  }

  // A browser allows six connections to a host, so a tab in the background gives its own up.
  #restart = () => {
    this.#following.abort();
    this.#following = new AbortController();
    if (!document.hidden || !this.me) this.#follow(this.#following.signal);
  };

  /** @param {Session["status"]} status */
  #setStatus = (status) => {
    this.status = status;
    redraw();
  };

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    try {
      if (this.#seq === undefined) await this.#load(signal);
      if (document.hidden) return;
      const events = this.api.events({ after: this.#seq, signal, onStatus: this.#setStatus });
      for await (const event of events) {
        if (event.kind !== "hidden") announce(event.text);
        const reshapes =
          ["hidden", "campaign.changed", "member.removed"].includes(event.kind) ||
          event.subject_member_id === this.me.member.id ||
          (!event.roll && event.changed?.some((name) => RESHAPING.includes(name)));
        if (reshapes) return this.#reload();
        this.#seq = event.seq;
        this.#record(event);
        this.#outdate(event);
        redraw();
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof TensidedError)) throw error;
      if (error.status === 401) return this.#onRefused();
      this.#setStatus("offline");
      setTimeout(() => signal.aborted || this.#reload(), RETRY_MS);
    }
  }
}
