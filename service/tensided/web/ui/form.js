// What was typed lives here and not in the document, so no error, event or redraw can lose it.

/** @import {FieldError} from "../client.js" */
import { newKey, TensidedError } from "../service.js";
import { reveal } from "./dom.js";
import { Signal } from "./memo.js";
import { changes, merge } from "./merge.js";
import { messageOf, plainWords, underField } from "./messages.js";

/** @typedef {{code?: string, detail: string, errors?: FieldError[]}} Failure */

// A fast server answers between the two halves of a double tap.
const DOUBLE_TAP_MS = 400;
// For this long after the log has shown a write whose answer was lost, sending again is a retry.
const RETRY_WINDOW_MS = 30_000;

/** A refusal of the page's own, such as a die face that is not a number. */
export class InputError extends Error {
  /** @param {string} detail */
  constructor(detail, pointer = "") {
    super(detail);
    this.detail = detail;
    this.errors = pointer ? [{ pointer, detail }] : [];
  }
}

/** A body may wrap what its form does not: a pool is at `/pool`, and `/actor/pool` when opposed.
 * @param {string} pointer */
const unwrapped = (pointer) => `${pointer.replace(/^\/(actors\/\d+|actor|each|settings)\b/, "")}/`;

/** How many of this member's writes the log has shown. */
let writesSeen = 0;
/** @type {Map<Form, number>} The forms whose answer was lost, with `writesSeen` as they sent. */
const unanswered = new Map();

/** Once the log has shown what became of a lost answer, the form's next request is a new one.
 * @param {Iterable<Form>} forms */
function endRetries(forms) {
  for (const form of forms) {
    if ((unanswered.get(form) ?? writesSeen) === writesSeen) continue;
    unanswered.delete(form);
    form.key = newKey();
    form.error = undefined;
    form.signal.change();
  }
}

/** Call it for each event that this member caused. */
export function noteOwnWrite() {
  writesSeen++;
  if (unanswered.size) setTimeout(endRetries, RETRY_WINDOW_MS, [...unanswered.keys()]);
}

export class Form {
  /** @type {Failure | undefined} Why the last submission failed. */
  error;
  /** @type {Failure | undefined} Why a preview of the present values failed. */
  warning;
  busy = false;
  /** The idempotency key. A retry sends the same one, so that nothing is done twice. */
  key = newKey();
  signal = new Signal();
  /** @type {Set<string>} The folds that are open. */
  open = new Set();
  /** @type {Set<FieldError>} */
  #shown = new Set();
  /** @type {Record<string, any>} */
  #followed = {};
  #initial;

  /** @param {string} id @param {() => Record<string, any>} initial */
  constructor(id, initial) {
    this.id = id;
    this.#initial = initial;
    this.values = initial();
  }

  /** @param {string} pointer @returns {any} */
  get(pointer) {
    return pointer
      .split("/")
      .slice(1)
      .reduce((place, name) => place?.[name], this.values);
  }

  /** @param {string} pointer @param {unknown} value */
  set(pointer, value) {
    const names = pointer.split("/").slice(1);
    const last = /** @type {string} */ (names.pop());
    names.reduce((place, name) => (place[name] ??= {}), this.values)[last] = value;
    this.error = undefined;
    endRetries([this]);
    this.signal.change();
  }

  /** Edits something that others may change too. Their changes appear around what was typed.
   * @param {Record<string, unknown>} subject */
  follow(subject) {
    this.values = merge(this.#followed, this.values, subject);
    this.#followed = subject;
  }

  /** The values that differ from what is followed. */
  edits() {
    return changes(this.#followed, this.values);
  }

  get isEdited() {
    return Object.keys(this.edits()).length > 0;
  }

  /** @param {string} fold */
  toggle(fold, open = !this.open.has(fold)) {
    if (open) this.open.add(fold);
    else this.open.delete(fold);
    this.signal.change();
  }

  /** @param {string[]} kept The pointers whose values stay. */
  clear(kept = []) {
    const values = kept.map((pointer) => this.get(pointer));
    this.values = this.#initial();
    kept.forEach((pointer, index) => this.set(pointer, values[index]));
    this.#followed = {};
    this.error = undefined;
    this.signal.change();
  }

  /** Clears it, and closes its folds. */
  reset() {
    this.clear();
    this.open.clear();
  }

  /** What is wrong at or under a pointer, for the field there to show. @param {string} pointer */
  takeFaults(pointer) {
    const faults = ((this.error ?? this.warning)?.errors ?? []).filter(
      (fault) => !this.#shown.has(fault) && unwrapped(fault.pointer).startsWith(unwrapped(pointer)),
    );
    for (const fault of faults) this.#shown.add(fault);
    const message = faults.map(({ detail }) => underField(detail)).join(" ");
    // An error in a command quotes the words to type.
    return pointer === "/command" ? message : plainWords(message);
  }

  /** The errors that no field has shown. Call it last when drawing the form. */
  takeRest() {
    const failure = this.error ?? this.warning;
    const faults = failure?.errors ?? [];
    const allShown = faults.length > 0 && faults.every((fault) => this.#shown.has(fault));
    this.#shown.clear();
    return !failure || allShown ? "" : messageOf(failure);
  }

  /** @param {() => unknown} action */
  async submit(action) {
    if (this.busy) return;
    const doubleTapOver = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
    const seenBefore = unanswered.get(this) ?? writesSeen;
    unanswered.delete(this);
    this.busy = true;
    this.error = undefined;
    this.signal.change();
    try {
      await action();
      this.key = newKey();
      endRetries(unanswered.keys());
    } catch (error) {
      if (!(error instanceof TensidedError || error instanceof InputError)) throw error;
      this.error = error;
      if (this.error.code === "idempotency_key_reused") this.key = newKey();
      if (this.error.code === "unreachable") {
        unanswered.set(this, seenBefore);
        setTimeout(endRetries, RETRY_WINDOW_MS, [this]);
      }
      // The button stays in view in a long form, and the field at fault may not.
      reveal(`.fault[id^="${CSS.escape(this.id)}/"]`);
    } finally {
      this.signal.change();
      await doubleTapOver;
      this.busy = false;
      this.signal.change();
    }
  }
}

/** @type {Map<string, Map<string, Form>>} Each seat has its own forms, which outlast a visit elsewhere. */
const formsBySeat = new Map();
/** @type {Map<string, Form>} */
let forms = new Map();

/** @param {string} seat */
export function useFormsOf(seat) {
  forms = formsBySeat.get(seat) ?? new Map();
  formsBySeat.set(seat, forms);
}

/** @param {string} id @param {() => Record<string, any>} initial */
export function formFor(id, initial = () => ({})) {
  const form = forms.get(id) ?? new Form(id, initial);
  forms.set(id, form);
  form.signal.read();
  return form;
}

/** A form for one control whose `/value` is kept elsewhere, such as in the address.
 * @param {string} id @param {string} value @param {(value: string) => void} choose */
export function proxyForm(id, value, choose) {
  const form = new Form(id, () => ({ value }));
  form.set = (_, chosen) => choose(String(chosen));
  return form;
}

/** A copy without what was left blank. @param {any} value @returns {any} */
export function filledIn(value) {
  const given = (/** @type {unknown} */ each) => each !== undefined && each !== "";
  if (Array.isArray(value)) return value.map(filledIn).filter(given);
  if (typeof value === "string") return value.trim();
  if (typeof value !== "object") return value;
  const entries = Object.entries(value).map(([name, each]) => [name, filledIn(each)]);
  return Object.fromEntries(entries.filter(([, each]) => given(each)));
}
