// The command line, what waits on this member, and the log.

/** @import {StoredRoll} from "../client.js" */
/** @import {Guide} from "../service.js" */
/** @import {Session} from "./session.js" */
import { action, formView, problem, submit } from "../ui/buttons.js";
import { blankDice } from "../ui/dice.js";
import { h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { formFor } from "../ui/form.js";
import { when } from "../ui/words.js";
import { perform, storedRollView } from "./roll-actions.js";
import { offered } from "./can-fields.js";
import { played, showRoll } from "./roll-tab.js";

const PAGE = 50;

/** @type {Record<string, string[]>} Without a sheet, and with one. */
const EXAMPLES = {
  hits: ["7h vs 3 # force the door", "body + force vs 3 # force the door"],
  totals: ["4d10+2 vs 25 # leap the gap", "aim vs 25 # hit the switch"],
};

/** @param {Session} session @param {Guide} guide */
function commandLine(session, guide) {
  const form = formFor("command");
  const character = played(session);
  const run = async () => {
    const body = { command: form.get("/command") ?? "", character_id: character?.id };
    const roll = await session.api.rollCommand(body, { key: form.key });
    session.keepRoll(roll);
    if (form.get("/command") === body.command) form.reset();
    // Whoever types commands wants to go on typing.
    if (document.activeElement?.id !== "command/command") showRoll(session, roll);
  };
  const props = {
    placeholder: EXAMPLES[guide.game]?.[character ? 1 : 0],
    autocapitalize: "off",
    spellcheck: "false",
  };
  return formView(
    "Command",
    h(
      "div.joined.command",
      {},
      text(form, "/command", character ? `Command for ${character.name}` : "Command", props),
      submit(form, "Send", run, ""),
    ),
    problem(form),
  );
}

/** @param {Session} session @param {Guide} guide @param {StoredRoll[]} waiting */
function waitingList(session, guide, waiting) {
  const form = formFor("settle-all");
  const open = waiting.flatMap((roll) => offered(roll, "settle").map((can) => ({ roll, can })));
  // Oldest first, and each at the version on screen: a roll that has just changed is not settled.
  const settleAll = async () => {
    for (const { roll, can } of [...open].reverse()) {
      await perform({ session, roll, form }, can, {}, `${form.key}-${roll.id}`);
    }
  };
  return h(
    "section.waiting-list.stack",
    { "aria-label": "Waiting on you" },
    h(
      "div.titled",
      {},
      h("h2", {}, "Waiting on you"),
      open.length > 1 &&
        action(form, `Settle all ${open.length}`, settleAll, { class: "small primary" }),
    ),
    problem(form),
    waiting.map((roll) => storedRollView(session, guide, roll)),
  );
}

/** @param {Session} session @param {Guide} guide @param {StoredRoll[]} waiting */
export function logTab(session, guide, waiting) {
  const form = formFor("log", () => ({ shown: PAGE }));
  const rolls = [...session.rolls.values()].filter((roll) => !waiting.includes(roll));
  const entries = [
    ...rolls.map((roll) => ({
      at: roll.created_at ?? "",
      seq: 0,
      draw: () => storedRollView(session, guide, roll),
    })),
    ...[...session.notes.values()].map(({ at, seq, text }) => ({
      at,
      seq,
      draw: () =>
        h(
          "p.note",
          { key: `note-${seq}` },
          h("span", {}, text),
          h("time", { datetime: at }, when(at)),
        ),
    })),
  ].sort((a, b) => Date.parse(b.at) - Date.parse(a.at) || b.seq - a.seq);
  const { shown } = form.values;
  const earlier = async () => {
    if (entries.length < shown + PAGE) await session.loadEarlier();
    form.values.shown += PAGE;
  };
  return [
    commandLine(session, guide),
    waiting.length > 0 && waitingList(session, guide, waiting),
    h(
      "section.log",
      { "aria-label": "Log" },
      h("h2", {}, "The story so far"),
      session.rolls.size === 0 &&
        h("div.empty", {}, blankDice({ dice: 3 }), "Rolls land here, for the whole table at once."),
      entries.slice(0, shown).map(({ draw }) => draw()),
      (entries.length > shown || session.oldest > 0) && action(form, "Show earlier", earlier),
      problem(form),
    ),
  ];
}
