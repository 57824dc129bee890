// Cached requests that a view makes while it draws, such as the odds of what a form holds.

/** @import {TensidedError} from "../client.js" */
import { Signal } from "./memo.js";

const RETRY_MS = 3000;

/** @typedef {{value?: any, error?: TensidedError, stale: boolean}} Answer */

/** @type {Map<string, Answer & {asked?: string, signal: Signal}>} */
const slots = new Map();

/**
 * The latest answer in a slot, loaded again whenever `question` changes. One request is under way
 * at a time, so answers cannot overtake each other, and `stale` says that a newer one is due.
 * @param {string} name @param {unknown} question @param {() => Promise<any>} load
 * @returns {Answer}
 */
export function query(name, question, load) {
  const slot = slots.get(name) ?? { stale: false, signal: new Signal() };
  slots.set(name, slot);
  slot.signal.read();
  const asked = JSON.stringify(question);
  if (!slot.stale && slot.asked !== asked) {
    Object.assign(slot, { asked, stale: true });
    load()
      .then(
        (value) => Object.assign(slot, { value, error: undefined }),
        (error) => {
          Object.assign(slot, { value: undefined, error });
          if (error.status >= 400 && error.status < 429) return;
          setTimeout(() => {
            slot.asked = undefined;
            slot.signal.change();
          }, RETRY_MS);
        },
      )
      .finally(() => {
        slot.stale = false;
        slot.signal.change();
      });
  }
  return { value: slot.value, error: slot.error, stale: slot.stale };
}

/** An answer's value, unless it belongs to an earlier question. @param {Answer} [answer] */
export const current = (answer) => (answer?.stale ? undefined : answer?.value);

/** @param {string} except */
export function forgetQueries(except) {
  for (const name of slots.keys()) if (name !== except) slots.delete(name);
}
