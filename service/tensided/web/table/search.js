// Looking up old rolls by their action, their character or their status.

/** @import {StoredRoll} from "../client.js" */
/** @import {Session} from "../state/session.js" */
import { go, here } from "../address.js";
import { action, button, fault, formView, problem, submit } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { select, text } from "../ui/fields.js";
import { formFor, proxyForm } from "../ui/form.js";
import { memo } from "../ui/memo.js";
import { messageOf } from "../ui/messages.js";
import { query } from "../ui/queries.js";
import { idOptions, title } from "../ui/words.js";

const PAGE_SIZE = 20;
const STATUSES = ["waiting", "open", "settled", "void"].map((value) => ({
  value,
  label: title(value),
}));

/** The filter in the address, if there is one. */
export function searched() {
  const { q, character_id, status } = here();
  return q || character_id || status ? { q, character_id, status } : undefined;
}

/** @param {Session} session */
export function searchForm(session) {
  const { q = "", character_id = "", status = "" } = here();
  const form = formFor("search");
  form.follow({ q });
  const cast = idOptions(session.characters.values());
  const filter = (/** @type {string} */ name, /** @type {string} */ value) =>
    proxyForm(`search-${name}`, value, (chosen) =>
      go({ q: form.get("/q").trim(), [name]: chosen }),
    );
  const clear = () => {
    form.clear();
    go({ q: undefined, character_id: undefined, status: undefined });
  };
  return formView(
    "Search the log",
    h(
      "div.joined",
      {},
      text(form, "/q", "Words in the action", { type: "search" }),
      submit(form, "Find", () => go({ q: form.get("/q").trim() }), ""),
    ),
    h(
      "div.row",
      {},
      select(filter("character_id", character_id), "/value", "Rolls of", cast, "Anyone"),
      select(filter("status", status), "/value", "Status", STATUSES, "Any"),
    ),
    searched() && button("Back to the whole log", clear, { class: "small" }),
  );
}

/** @param {Session} session @param {object} filter @param {(id: string) => unknown} card */
export function searchResults(session, filter, card) {
  const fetchPage = async (/** @type {string | undefined} */ cursor) => {
    const page = await session.api.request("GET", "/rolls", {
      query: { ...filter, limit: PAGE_SIZE, cursor },
    });
    for (const roll of page.items) session.keepRoll(roll);
    return { ids: page.items.map((/** @type {StoredRoll} */ { id }) => id), next: page.next };
  };
  const question = [filter, session.rereads];
  const {
    value: pages,
    error,
    stale,
  } = query("search", question, async () => [await fetchPage(undefined)]);
  if (error) return fault(messageOf(error));
  if (stale || !pages) return h("p.empty", {}, "Looking…");
  const form = formFor("search-more");
  const { next } = pages.at(-1);
  const pageView = (/** @type {{ids: string[]}} */ { ids }) =>
    memo(`found ${ids}`, () => h("div.page", { key: ids[0] }, ids.map(card)));
  return [
    pages[0].ids.length ? pages.map(pageView) : h("p.empty", {}, "No roll matches."),
    next && action(form, "Show earlier", async () => pages.push(await fetchPage(next))),
    problem(form),
  ];
}
