// Cached requests that a view makes while it draws, such as the odds of what a form holds.

/** @import {TensidedError} from "../client.js" */
import { redraw } from "./dom.js";

const RETRY_MS = 3000;

/** @type {Map<string, {asked?: string, busy: boolean, value?: any, error?: TensidedError}>} */
const slots = new Map();

/**
 * The latest answer in a slot, loaded again whenever `question` changes. One request is under way
 * at a time, so answers cannot overtake each other, and `stale` says that a newer one is due.
 * @param {string} name @param {unknown} question @param {() => Promise<any>} load
 */
export function query(name, question, load) {
  const slot = slots.get(name) ?? { busy: false };
  slots.set(name, slot);
  const asked = JSON.stringify(question);
  if (!slot.busy && slot.asked !== asked) {
    Object.assign(slot, { asked, busy: true });
    load()
      .then(
        (value) => Object.assign(slot, { value, error: undefined }),
        (error) => {
          Object.assign(slot, { value: undefined, error });
          if (error.status >= 400 && error.status < 429) return;
          setTimeout(() => {
            slot.asked = undefined;
            redraw();
          }, RETRY_MS);
        },
      )
      .finally(() => {
        slot.busy = false;
        redraw();
      });
  }
  return { value: slot.value, error: slot.error, stale: slot.busy };
}

/** @param {string} except */
export function forgetQueries(except) {
  for (const name of slots.keys()) if (name !== except) slots.delete(name);
}
