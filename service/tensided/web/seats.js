// The tokens that this browser holds, and the links that carry them.

import { HOME } from "./service.js";

/** @typedef {{token: string, id: string, campaign: string, member: string}} Seat */

/** Stands in for storage where it throws, as it does in a frame whose cookies are blocked.
 * @type {Map<string, unknown>} */
const fallbackStorage = new Map();

/** @param {"localStorage" | "sessionStorage"} area @param {string} name @returns {any} */
function read(area, name) {
  if (fallbackStorage.has(area + name)) return fallbackStorage.get(area + name);
  try {
    return JSON.parse(window[area].getItem(`tensided ${name} ${HOME}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {"localStorage" | "sessionStorage"} area @param {string} name @param {unknown} value */
function write(area, name, value) {
  try {
    window[area].setItem(`tensided ${name} ${HOME}`, JSON.stringify(value));
  } catch {
    fallbackStorage.set(area + name, value);
  }
}

export const storageWorks = () => fallbackStorage.size === 0;

/** The last used first. @returns {Seat[]} */
export function seats() {
  const stored = read("localStorage", "seats");
  return Array.isArray(stored) ? stored.filter((seat) => typeof seat?.token === "string") : [];
}

/** @param {Seat} seat */
export function remember(seat) {
  write("localStorage", "seats", [seat, ...seats().filter(({ id }) => id !== seat.id)]);
}

/** @param {string} token */
export function forget(token) {
  write(
    "localStorage",
    "seats",
    seats().filter((seat) => seat.token !== token),
  );
}

/** Each tab has a seat of its own, so a GM can try a player's link. `""` is the front page.
 * @param {string} token */
export const holdInThisTab = (token) => write("sessionStorage", "token", token);

/** @returns {string} */
export const heldToken = () => read("sessionStorage", "token") ?? seats()[0]?.token ?? "";

/** A fragment is never sent to a server, so it reaches no log. @param {string} token */
export const linkFor = (token) => `${HOME}#${new URLSearchParams({ token })}`;

/** The token in a link, or one pasted bare. @param {string} text */
export function tokenIn(text) {
  const [bare, fragment] = text.trim().split("#");
  if (fragment !== undefined) return new URLSearchParams(fragment).get("token") ?? "";
  return /[\s/]/.test(bare) ? "" : bare;
}

/** Takes an invite out of the address bar, where a shared screen would give it away. */
export function takeInvite() {
  const token = tokenIn(location.hash);
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return token;
}
