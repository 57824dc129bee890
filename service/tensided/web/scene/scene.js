// The running scene: who is up, who is next, who is out, and the targets to tap.

/** @import {Scene, Turn} from "../client.js" */
/** @import {NewRoll} from "../table/new-roll.js" */
/** @import {Session} from "../state/session.js" */
import { h } from "../ui/dom.js";
import { sceneTools, undoButton } from "./manage.js";
import { actingNow, isMyTurn, nextUp, turnControls } from "./turns.js";

/** The track shows at least this many Time Units. */
const SHORTEST_TRACK = 10;

/** @param {Turn} turn */
const unitName = ({ group, name }) => group ?? name;

/** One lane for each fighter who is not out. A group whose times agree shares one.
 * @param {Scene} scene */
function trackView(scene) {
  /** @type {Map<string, Turn[]>} */
  const lanes = new Map();
  for (const turn of scene.turns.filter(({ out }) => !out)) {
    const key = `${turn.group ?? turn.character_id} ${turn.time}`;
    lanes.set(key, [...(lanes.get(key) ?? []), turn]);
  }
  const times = [...lanes.values()].map(([{ time }]) => time);
  const low = Math.min(...times);
  const span = Math.max(SHORTEST_TRACK, Math.max(...times) - low);
  const acting = actingNow(scene);
  const lane = (/** @type {Turn[]} */ [turn, ...mates]) =>
    h(
      "li",
      { key: turn.character_id, class: acting.includes(turn) ? "up" : "" },
      h("span.runner", {}, mates.length ? `${turn.group} ×${mates.length + 1}` : turn.name),
      h(
        "span.rail",
        {},
        h("b", { style: { "--at": `${(100 * (turn.time - low)) / span}%` } }, turn.time),
      ),
    );
  return h("ul.track", { "aria-label": "Time track" }, [...lanes.values()].map(lane));
}

/** @param {Session} session @param {Turn} turn @param {string} mark @param {NewRoll} [roll] */
function fighterView(session, turn, mark, roll) {
  const { character_id: id, name, action } = turn;
  const { counters, out_at: limit } = session.characters.get(id) ?? {};
  const harm = session.guide.counters.find(({ takes_out }) => takes_out);
  const taken = harm && counters?.[harm.name];
  const face = h(
    "span",
    {},
    h("span.fighter-name", {}, name),
    " ",
    h(
      "span.standing",
      {},
      mark && h("span.tag", {}, mark),
      " ",
      h("b.prospect", {}, roll?.prospect(id)),
    ),
    " ",
    taken !== undefined &&
      h(
        "span.harm",
        { class: taken ? "hurt" : "" },
        `${taken}${limit ? `/${limit}` : ""} ${harm?.label}`,
      ),
    " ",
    action && h("i", { dir: "auto" }, action),
  );
  const props = { key: id, class: mark.toLowerCase() };
  if (!roll?.against.candidates.some((each) => each.id === id))
    return h("div.chip.fighter", props, face);
  const checked = roll.against.ids.includes(id);
  return h(
    "label.chip.fighter",
    props,
    h("input", { type: "checkbox", checked, onchange: () => roll.aim(id) }),
    face,
  );
}

/** @param {Session} session @param {Scene} scene */
function headline(session, scene) {
  const [now, ...mates] = actingNow(scene);
  const anyLeft = scene.turns.some(({ out }) => !out);
  if (!now) return anyLeft || !session.isGm ? "Someone unseen is acting" : "Everyone is out";
  const name = mates.length ? `${now.group} ×${mates.length + 1}` : now.name;
  return isMyTurn(session) ? `Your turn: ${name}` : `${name} ${mates.length ? "are" : "is"} up`;
}

/** @param {Session} session @param {Scene} scene @param {NewRoll} [roll] The roll that a tap aims. */
export function sceneView(session, scene, roll) {
  const acting = actingNow(scene);
  const next = nextUp(scene);
  const isNext = (/** @type {Turn} */ turn) =>
    turn === next || (turn.group && turn.group === next?.group && turn.time === next.time);
  const markOf = (/** @type {Turn} */ turn) =>
    turn.out ? "Out" : acting.includes(turn) ? "Up" : isNext(turn) ? "Next" : "";
  return h(
    "section.panel.scene",
    { id: "scene", key: "scene", tabindex: -1, "aria-label": "Fight" },
    h(
      "div.titled",
      {},
      h("h2", {}, scene.name, scene.round !== undefined && h("small", {}, ` Round ${scene.round}`)),
      undoButton(session, scene),
    ),
    h(
      "p.now",
      { class: isMyTurn(session) ? "yours" : "", "aria-live": "polite" },
      h("strong", {}, headline(session, scene)),
      " ",
      next && h("span", {}, `Next: ${unitName(next)}`),
    ),
    h(
      "div.fighters",
      { role: "group", "aria-label": "Fighters" },
      scene.turns.map((turn) => fighterView(session, turn, markOf(turn), roll)),
    ),
    roll && h("p.hint", {}, "Tap whom to roll against."),
    scene.order === "time" && trackView(scene),
    turnControls(session),
    sceneTools(session, scene),
  );
}
