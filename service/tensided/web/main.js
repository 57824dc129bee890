// Starts the page, and moves between the front page and a table.

import { lobby } from "./lobby/lobby.js";
import { forget, heldToken, holdInThisTab, takeInvite } from "./seats.js";
import { anyone } from "./service.js";
import { Session } from "./table/session.js";
import { table } from "./table/table.js";
import { query, forgetQueries } from "./ui/queries.js";
import { h, mount, redraw } from "./ui/dom.js";
import { forgetForms } from "./ui/form.js";

/** @typedef {(token: string, options?: {isNew?: boolean}) => void} Sit */

/** @type {Session | undefined} */
let session;
let notice = "";

/** Sits at the table that a token opens, or with `""` goes to the front page. @type {Sit} */
function sit(token, { isNew = false } = {}) {
  session?.close();
  forgetForms();
  forgetQueries("games");
  holdInThisTab(token);
  notice = "";
  session = token ? new Session(token, isNew, sit, () => turnAway(token)) : undefined;
  scrollTo(0, 0);
  redraw();
}

/** @param {string} token */
function turnAway(token) {
  forget(token);
  sit("");
  notice = "That link no longer opens a table. Ask your GM for a new one.";
}

function page() {
  const games = query("games", "", () => anyone.request("GET", "/games"));
  const seated = session?.me ? session : undefined;
  const waiting = seated?.waiting().length;
  document.title = seated
    ? `${waiting ? `(${waiting}) ` : ""}${seated.me.campaign.name} · Tensided`
    : "Tensided";
  if (games.value && seated) return table(seated, games.value.items);
  if (games.value && !session) return lobby(games.value.items, sit, notice);
  const offline = games.error || session?.status === "offline";
  return h(
    "main.arriving",
    {},
    h("img", { src: "web/icon.svg", alt: "" }),
    h("h1", { "aria-live": "polite" }, offline ? "Offline. Trying again…" : "Setting the table…"),
  );
}

addEventListener("hashchange", () => {
  const token = takeInvite();
  if (token) sit(token);
});
// A held Enter key would spend again each time that the button came back.
addEventListener("keydown", (event) => {
  const inProse = event.target instanceof HTMLTextAreaElement;
  if (event.repeat && event.key === "Enter" && !inProse) event.preventDefault();
});

mount(/** @type {HTMLElement} */ (document.getElementById("page")), page);
sit(takeInvite() || heldToken());
