// The log, with the command line and the pinned rolls above it.

/** @import {Can, Character, Event} from "../client.js" */
/** @import {Page} from "../state/history.js" */
/** @import {Session} from "../state/session.js" */
import { offered } from "../forms/can-fields.js";
import { offerFold } from "../forms/offers.js";
import { storedRollCard } from "../roll/actions.js";
import { action, fold, problem } from "../ui/buttons.js";
import { blankDice } from "../ui/dice.js";
import { h } from "../ui/dom.js";
import { formFor } from "../ui/form.js";
import { memo } from "../ui/memo.js";
import { when } from "../ui/words.js";
import { commandLine } from "./command-line.js";
import { searched, searchForm, searchResults } from "./search.js";
import { waitingList } from "./waiting.js";

/** Cards on this many of the newest pages show their controls unasked. */
const RECENT_PAGES = 2;

/** A note names its author, so that it cannot pass for something that the server said.
 * @param {Session} session @param {Event} event */
function lineView(session, { seq, at, kind, text, member_id, visibility }) {
  const isNote = kind === "note";
  const author =
    isNote &&
    h("b", {}, h("bdi", {}, session.members.get(member_id)?.name ?? "Someone"), " wrote: ");
  return h(
    "p.note",
    { key: seq, class: isNote ? "written" : "" },
    h("span", {}, author, h("bdi", {}, text)),
    visibility === "gm" && h("span.tag", {}, "GM only"),
    h("time", { datetime: at }, when(at)),
  );
}

/** @param {Session} session @param {Can} can */
function noteFold(session, can) {
  // A note is for everyone unless this one option is ticked.
  const options = [{ value: "gm", label: "GM only" }];
  const fields = can.fields.flatMap((field) => {
    if (field.pointer !== "/visibility") return [field];
    return field.options?.some(({ value }) => value === "gm") ? [{ ...field, options }] : [];
  });
  return offerFold(
    session,
    "note",
    { ...can, fields },
    { label: can.label, verb: "Add to the log" },
  );
}

/** A roll's card, unless it is pinned above. @param {Session} session @param {string} id */
const cardInLog = (session, id, isRecent = false) =>
  !session.queue.pinned.get(id) && storedRollCard(session, id, isRecent);

/** @param {Session} session @param {Page} page @param {boolean} isRecent */
const pageView = (session, { id, entries, signal }, isRecent) =>
  memo(`page ${id} ${isRecent}`, () => {
    signal.read();
    const views = entries.map((entry) =>
      "line" in entry ? lineView(session, entry.line) : cardInLog(session, entry.rollId, isRecent),
    );
    return h("div.page", { key: id }, views);
  });

/** @param {Session} session @param {number} key @param {Page[]} pages @param {Page[]} recent */
function volumeView(session, key, pages, recent) {
  const own = pages.filter((page) => recent.includes(page));
  return memo(`volume ${pages[0].id} ${pages.length} ${own.length}`, () => {
    const views = pages.map((page) => pageView(session, page, own.includes(page)));
    // Its height until it has been laid out. A custom property would restyle every card.
    const style = { "contain-intrinsic-block-size": `auto ${100 * pages.length}rem` };
    return h("div.volume", { key, style }, views);
  });
}

/** @param {Session} session */
function entriesView(session) {
  const form = formFor("log");
  const { pages, volumes, start, hasRolls } = session.history;
  const recent = pages.slice(0, RECENT_PAGES);
  return [
    !hasRolls &&
      start === 0 &&
      h("div.empty", {}, blankDice({ dice: 3 }), "Rolls land here, for the whole table at once."),
    volumes.map(([number, some]) => volumeView(session, number, some, recent)),
    start > 0 && action(form, "Show earlier", () => session.loadEarlier()),
    problem(form),
  ];
}

/** @param {Session} session @param {Character} [character] Whose sheet a command may use. */
export function logTab(session, character) {
  const filter = searched();
  return [
    commandLine(session, character),
    waitingList(session),
    h(
      "section.log",
      { key: "log", "aria-label": "Log" },
      h("h2", {}, filter ? "Rolls found" : "The story so far"),
      h(
        "div.log-tools",
        {},
        filter ? searchForm(session) : fold(formFor("search"), "Search", () => searchForm(session)),
        offered(session.me, "note").map((can) => noteFold(session, can)),
      ),
      filter
        ? searchResults(session, filter, (id) => cardInLog(session, id))
        : entriesView(session),
    ),
  ];
}
