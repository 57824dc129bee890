// Who is at the table, and their links.

/** @import {Member} from "../client.js" */
/** @import {Session} from "../state/session.js" */
import { linkFor } from "../seats.js";
import { HOME, Tensided } from "../service.js";
import { action, confirmed, copyable, fold, formView, problem, submit } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { formFor } from "../ui/form.js";
import { query } from "../ui/queries.js";

const ONLY_HERE = /^(localhost|127\.|\[::1\])/.test(location.hostname);
const RECHECK_MS = 2000;

/** Holds the link that was last made for a member. @param {Member} member */
const linkOf = ({ id }) => formFor(`link-${id}`);

/** @param {Session} session @param {Member} member */
async function newLink(session, member) {
  const { token } = await session.api.request("POST", `/members/${member.id}/token`);
  linkOf(member).set("/token", token);
}

/** @param {Session} session @param {Member} member */
function manage(session, member) {
  const form = formFor(`member-${member.id}`);
  form.follow({ name: member.name });
  const path = `/members/${member.id}`;
  const isMe = member.id === session.me.member.id;
  const edit = async (/** @type {object} */ body) => {
    session.members.set(member.id, await session.api.request("PATCH", path, { body }));
    form.clear();
  };
  const [role, label] = member.role === "gm" ? ["player", "Make a player"] : ["gm", "Make a GM"];
  const inside = () => [
    formView(
      `Rename ${member.name}`,
      h(
        "div.joined",
        {},
        text(form, "/name", "Name"),
        submit(form, "Rename", () => edit(form.edits()), ""),
      ),
    ),
    h(
      "div.row",
      {},
      isMe
        ? confirmed(form, label, "Only another GM can make you a GM again.", () => edit({ role }))
        : action(form, label, () => edit({ role }), { class: "small" }),
      !isMe &&
        confirmed(form, "Replace the link", "The old link stops working.", () =>
          newLink(session, member),
        ),
      confirmed(form, "Remove", "Their characters stay, with no owner.", () =>
        session.api.request("DELETE", path),
      ),
    ),
  ];
  return [fold(form, "Manage", inside), problem(form)];
}

/** @param {Member} member @param {string} token */
function inviteView(member, token) {
  // No event says that a link was replaced, so the link itself is tried as the page redraws.
  const { error } = query(`link ${token}`, Math.floor(Date.now() / RECHECK_MS), () =>
    new Tensided(HOME, { token }).getMe(),
  );
  if (error?.status === 401) linkOf(member).values = { isReplaced: true };
  return h(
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
  );
}

/** @param {Session} session @param {Member} member */
function line(session, member) {
  const link = linkOf(member);
  const invite = link.get("/token") && inviteView(member, link.get("/token"));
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
    session.isGm && manage(session, member),
    link.get("/isReplaced")
      ? h("p.hint.invite", {}, "The link that was here has been replaced.")
      : invite,
  );
}

/** @param {Session} session */
export function membersView(session) {
  const form = formFor("invite");
  const invite = async () => {
    const name = form.get("/name") ?? "";
    // This route ignores idempotency keys, so a retry looks for the member that a lost try made.
    const before = form.values.before;
    form.values.before ??= session.members.values().map(({ id }) => id);
    /** @type {Member[]} */
    const now = before ? await session.api.list("/members") : [];
    const made = now.find((each) => !before.includes(each.id) && each.name === name.trim());
    if (made) await newLink(session, made);
    else {
      const { member, token } = await session.api.addMember({ name });
      session.members.set(member.id, member);
      linkOf(member).set("/token", token);
    }
    form.reset();
  };
  return h(
    "section.panel",
    { "aria-label": "Members" },
    h("h2", {}, "At the table"),
    h(
      "ul.lines",
      {},
      session.members.values().map((member) => line(session, member)),
    ),
    session.isGm &&
      formView(
        "Invite a player",
        h("div.joined", {}, text(form, "/name", "Player’s name"), submit(form, "Invite", invite)),
        problem(form),
      ),
  );
}
