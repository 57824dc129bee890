// Who is at the table, and their links.

/** @import {Member} from "../client.js" */
/** @import {Session} from "./session.js" */
import { linkFor } from "../seats.js";
import { action, copyable, confirmed, fold, formView, problem, submit } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { formFor } from "../ui/form.js";

const ONLY_HERE = /^(localhost|127\.|\[::1\])/.test(location.hostname);

/** @param {Member} member */
const formOf = ({ id, name }) => formFor(`member-${id}`, () => ({ name }));

/** @param {Session} session @param {Member} member */
function manage(session, member) {
  const form = formOf(member);
  const path = `/members/${member.id}`;
  const edit = (/** @type {object} */ body) => session.api.request("PATCH", path, { body });
  const renew = async () =>
    form.set("/token", (await session.api.request("POST", `${path}/token`)).token);
  const [role, label] = member.role === "gm" ? ["player", "Make a player"] : ["gm", "Make a GM"];
  return [
    formView(
      `Rename ${member.name}`,
      h(
        "div.joined",
        {},
        text(form, "/name", "Name"),
        submit(form, "Rename", () => edit({ name: form.get("/name") }), ""),
      ),
    ),
    h(
      "div.row",
      {},
      action(form, label, () => edit({ role }), { class: "small" }),
      member.id !== session.me.member.id &&
        confirmed(form, "Replace the link", "The old link stops working.", renew),
      confirmed(form, "Remove", "Their characters stay, with no owner.", () =>
        session.api.request("DELETE", path),
      ),
    ),
  ];
}

/** @param {Session} session @param {Member} member */
function line(session, member) {
  const form = formOf(member);
  const token = form.get("/token");
  return h(
    "li.member",
    { key: member.id, "aria-label": member.name },
    h(
      "p.grows",
      {},
      h("b", {}, member.name),
      " ",
      member.role === "gm" && member.name !== "GM" && h("span.tag", {}, "GM"),
      member.id === session.me.member.id && h("span.hint", {}, " you"),
    ),
    session.isGm && fold(form, "Manage", () => manage(session, member)),
    token &&
      h(
        "div.invite",
        {},
        copyable(`Invite link for ${member.name}`, linkFor(token)),
        h(
          "p.hint",
          {},
          "Send it to them alone. It is shown only now.",
          ONLY_HERE &&
            " This address works only on this computer: open the page at one that your players can reach.",
        ),
      ),
    problem(form),
  );
}

/** @param {Session} session */
export function membersView(session) {
  const form = formFor("invite");
  const invite = async () => {
    const { member, token } = await session.api.addMember({ name: form.get("/name") ?? "" });
    session.members.set(member.id, member);
    formOf(member).set("/token", token);
    form.reset();
  };
  return h(
    "section.panel",
    { "aria-label": "Members" },
    h("h2", {}, "At the table"),
    h(
      "ul.lines",
      {},
      [...session.members.values()].map((member) => line(session, member)),
    ),
    session.isGm &&
      formView(
        "Invite a player",
        h("div.joined", {}, text(form, "/name", "Player’s name"), submit(form, "Invite", invite)),
        problem(form),
      ),
  );
}
