// A campaign's screen. A wide one shows the log beside the other tabs, and a narrow one as a tab.

/** @import {Guide} from "../service.js" */
/** @import {Session} from "./session.js" */
import { linkFor } from "../seats.js";
import { button, copyable } from "../ui/buttons.js";
import { goTo, h } from "../ui/dom.js";
import { campaignTab } from "./campaign.js";
import { charactersTab } from "./characters.js";
import { logTab } from "./log.js";
import { rollTab } from "./roll-tab.js";

const TABS = { roll: "Roll", log: "Log", characters: "Characters", campaign: "Campaign" };
const STATUS = { connecting: "Connecting", live: "Live", offline: "Offline" };

/** @param {Session} session @param {string} tab */
function turnTo(session, tab) {
  session.tab = tab;
  scrollTo(0, 0);
}

/** @param {Session} session @param {number} waiting */
function tabs(session, waiting) {
  const items = Object.entries(TABS).map(([tab, label]) =>
    h(
      "button",
      {
        type: "button",
        class: `to-${tab}`,
        "aria-current": session.tab === tab,
        onclick: () => turnTo(session, tab),
      },
      label,
      tab === "log" &&
        waiting > 0 &&
        h("span.count", {}, waiting, h("span.unseen", {}, " waiting")),
    ),
  );
  return h("nav.tabs", { "aria-label": "Views" }, items);
}

/** @param {Session} session */
const keepYourLink = (session) =>
  h(
    "section.panel.notice",
    {},
    h("h2", {}, "Keep your own link"),
    h(
      "p",
      {},
      "There is no password: this link is your way back in. Save it somewhere safe, and give it to nobody.",
    ),
    copyable("Your own link", linkFor(session.token)),
    button("I have saved it", () => (session.isNew = false)),
  );

/** @param {Session} session @param {Guide[]} guides */
export function table(session, guides) {
  const { campaign, member } = session.me;
  const guide = guides.find(({ game }) => game === campaign.game) ?? guides[0];
  const waiting = session.waiting();
  const draw = { characters: charactersTab, campaign: campaignTab }[session.tab] ?? rollTab;
  const answer = () => {
    turnTo(session, "log");
    goTo(`roll-${waiting[0].id}`);
  };
  return h(
    "div.table",
    { key: "table", class: `on-${session.tab}` },
    h(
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
          session.isGm && member.name !== "GM" && " · GM",
          ` · ${guide.label}`,
          campaign.imported && " · Imported",
        ),
      ),
      tabs(session, waiting.length),
      h("p.status", { role: "status", class: session.status }, STATUS[session.status]),
    ),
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
        "div.desk.stack",
        { id: "desk", key: draw.name, tabindex: -1 },
        waiting.length > 0 &&
          button(`${waiting.length} waiting on you →`, answer, { class: "bright summons" }),
        session.isNew && keepYourLink(session),
        draw(session, guide),
      ),
      h("div.story.stack", { id: "story", tabindex: -1 }, logTab(session, guide, waiting)),
    ),
  );
}
