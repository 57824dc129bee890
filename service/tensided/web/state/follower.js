// Follows a campaign's log: by a stream while the tab is shown, and by polling while it is not.

/** @import {Event, Tensided} from "../client.js" */

const POLL_MS = 3000;

/**
 * A browser allows six connections to a host, so a tab in the background gives up its stream. It
 * still polls, because its title says whose turn it is.
 * @param {Tensided} api
 * @param {{after: number, signal: AbortSignal, onStatus: (status: "live" | "offline") => void}} how
 * @returns {AsyncGenerator<Event, void>}
 */
export async function* follow(api, { after, signal, onStatus }) {
  if (!document.hidden) return yield* api.events({ after, signal, onStatus });
  while (!signal.aborted) {
    const page = await api.request("GET", "/events", { query: { after }, signal });
    onStatus("live");
    yield* page.items;
    after = page.last_seq;
    if (!page.more) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
