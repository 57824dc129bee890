// A campaign's screen. A wide one shows the log beside the other tabs, and a narrow one as a tab.

/** @import {Session} from "../state/session.js" */
import { go, here } from "../address.js";
import { sceneView } from "../scene/scene.js";
import { isMyTurn } from "../scene/turns.js";
import { button } from "../ui/buttons.js";
import { goTo, h } from "../ui/dom.js";
import { campaignTab } from "./campaign.js";
import { charactersTab } from "./characters.js";
import { logTab } from "./log.js";
import { notices } from "./notices.js";
import { draftRoll, played, rollTab } from "./roll-tab.js";
import { editor } from "./sheet-editor.js";
import { waitingCount } from "./waiting.js";

const TABS = { roll: "Roll", log: "Log", characters: "Characters", campaign: "Campaign" };
const STATUS = { connecting: "Connecting", live: "Live", offline: "Offline" };

/** @param {string} tab */
function turnTo(tab) {
  go({ tab, edit: undefined });
  scrollTo(0, 0);
}

/** The browser tab's title, which says when the member is needed. @param {Session} session */
export function tableTitle(session) {
  const parts = [
    session.queue.waiting.size > 0 && `(${waitingCount(session)}) Waiting on you`,
    isMyTurn(session) && "Your turn",
    session.me.campaign.name,
    "Tensided",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Session} session @param {string} shown */
function tabs(session, shown) {
  const items = Object.entries(TABS).map(([tab, label]) =>
    h(
      "button",
      {
        type: "button",
        class: `to-${tab}`,
        "aria-current": shown === tab,
        onclick: () => turnTo(tab),
      },
      tab === "roll" && session.scene ? "Fight" : label,
    ),
  );
  return h("nav.tabs", { "aria-label": "Views" }, items);
}

/** Stays at the top of a narrow screen, and leads to whatever needs the member.
 * @param {Session} session */
function summons(session) {
  const [first] = session.queue.waiting;
  const lead = (
    /** @type {string} */ label,
    /** @type {string} */ tab,
    /** @type {string} */ id,
  ) => {
    const follow = () => {
      turnTo(tab);
      goTo(id);
    };
    return button(label, follow, { class: "small bright summons" });
  };
  if (first)
    return lead(
      `${waitingCount(session)} waiting on you →`,
      session.scene ? "roll" : "log",
      `roll-${first}`,
    );
  return isMyTurn(session) && lead("Your turn →", "roll", "scene");
}

/** @param {Session} session @param {string} tab */
function masthead(session, tab) {
  const { campaign, member } = session.me;
  const facts = [
    session.isGm && member.name !== "GM" && "GM",
    session.guide.label,
    campaign.imported && "Imported",
    campaign.seeded && "Seeded dice",
  ];
  return h(
    "header.masthead",
    {},
    h(
      "button.home",
      { type: "button", onclick: () => session.sit("") },
      h("img", { src: "web/icon.svg", alt: "Front page" }),
    ),
    h(
      "div.titles",
      {},
      h("h1", {}, campaign.name),
      h(
        "p",
        {},
        h("bdi", {}, member.name),
        facts.map((fact) => fact && ` · ${fact}`),
      ),
    ),
    summons(session),
    tabs(session, tab),
    h("p.status", { role: "status", class: session.status }, STATUS[session.status]),
  );
}

/** @param {Session} session */
export function table(session) {
  const tab = Object.hasOwn(TABS, here().tab) ? here().tab : "roll";
  const { edit } = here();
  const other = { characters: charactersTab, campaign: campaignTab }[tab];
  const editing = edit && editor(session, edit);
  const draft = other || editing ? undefined : draftRoll(session);
  const { scene } = session;
  return h(
    "div.table",
    { key: "table", class: `on-${tab} ${scene ? "fighting" : ""} ${editing ? "editing" : ""}` },
    masthead(session, tab),
    session.status === "offline" &&
      h(
        "p.banner",
        {},
        "No connection. The log will catch up by itself, and what you type is kept.",
      ),
    h(
      "main",
      {},
      h(
        "div.play",
        {},
        scene && h("div.arena", {}, sceneView(session, scene, draft?.roll)),
        h(
          "div.desk.stack",
          { id: "desk", key: other?.name ?? "roll", tabindex: -1 },
          notices(session),
          editing || (other ? other(session) : rollTab(session, draft)),
        ),
      ),
      h("div.story.stack", { id: "story", tabindex: -1 }, logTab(session, played(session))),
    ),
  );
}
