// The rolls that are pinned above the log: those that wait on this member, and those just dealt
// with. A card joins at the end and stays after it is answered, so that nothing moves under a thumb.

import { WatchedMap } from "../ui/memo.js";

const MOST_WAITING = 10;
const MOST_ANSWERED = 3;

export class Queue {
  /** @type {Set<string>} Every known roll that waits on this member, oldest first. */
  waiting = new Set();
  /** Whether the server has more waiting rolls than were loaded. */
  hasMore = false;
  /** @type {WatchedMap<string>} The ids of the cards that are drawn, in order. */
  pinned = new WatchedMap();

  #answered() {
    return this.pinned.values().filter((id) => !this.waiting.has(id));
  }

  /** @param {string} id @param {boolean} waits */
  update(id, waits) {
    if (waits === this.waiting.has(id)) return;
    if (waits && this.waiting.size === 0) this.clearAnswered(id);
    if (waits) this.waiting.add(id);
    else this.waiting.delete(id);
    const answered = this.#answered();
    for (const old of answered.slice(0, -MOST_ANSWERED)) if (old !== id) this.pinned.delete(old);
    let room = MOST_WAITING - (this.pinned.values().length - this.#answered().length);
    for (const each of this.waiting) {
      if (room <= 0) break;
      if (!this.pinned.get(each)) room--;
      this.pinned.set(each, each);
    }
  }

  /** Pins a roll that this member has just made. @param {string} id */
  pin(id) {
    this.clearAnswered(id);
    this.pinned.set(id, id);
  }

  /** Returns to the log the cards that wait on nothing from this member. */
  clearAnswered(except = "") {
    for (const id of this.#answered()) if (id !== except) this.pinned.delete(id);
  }

  /** @param {string} id */
  remove(id) {
    this.update(id, false);
    this.pinned.delete(id);
  }
}
