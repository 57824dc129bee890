// What was typed lives here and not in the document, so no error, event or redraw can lose it.

/** @import {FieldError} from "../client.js" */
import { newKey, TensidedError } from "../service.js";
import { redraw, reveal } from "./dom.js";

/** @typedef {{code?: string, detail: string, errors?: FieldError[]}} Failure */

// A fast server answers between the two halves of a double tap.
const DOUBLE_TAP_MS = 400;

/** @type {Record<string, string>} */
const PLAIN_MESSAGES = {
  stale_version:
    "Someone changed this a moment ago. What you entered is kept: check it and try again.",
  idempotency_key_reused: "Your last try did go through. Check the log before you do this again.",
  unreachable: "The server did not answer. What you entered is kept: try again.",
};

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
const unwrapped = (pointer) => `${pointer.replace(/^\/(actor|settings)\b/, "")}/`;

export class Form {
  /** @type {Failure | undefined} Why the last submission failed. */
  error;
  /** @type {Failure | undefined} Why a preview of the present values failed. */
  warning;
  busy = false;
  /** Kept until it succeeds, so that trying again after a lost answer does nothing twice. */
  key = newKey();
  /** @type {Set<string>} The folds that are open. */
  open = new Set();
  /** @type {Set<FieldError>} */
  #shown = new Set();
  /** @type {Record<string, unknown>} */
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
  }

  /** Edits something that others may change too. A field not yet touched keeps up with it.
   * @param {Record<string, unknown>} subject */
  follow(subject) {
    const edits = this.edits();
    this.#followed = subject;
    this.values = { ...structuredClone(subject), ...edits };
  }

  /** The fields that differ from what is followed. */
  edits() {
    const differs = (/** @type {[string, unknown]} */ [name, value]) =>
      JSON.stringify(value ?? "") !== JSON.stringify(this.#followed[name] ?? "");
    return Object.fromEntries(Object.entries(this.values).filter(differs));
  }

  /** @param {string} fold */
  toggle(fold) {
    if (!this.open.delete(fold)) this.open.add(fold);
  }

  clear() {
    this.values = this.#initial();
    this.#followed = {};
    this.error = undefined;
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
    return faults.map((fault) => fault.detail).join(" ");
  }

  /** The errors that no field has shown. Call it last when drawing the form. */
  takeRest() {
    const failure = this.error ?? this.warning;
    const faults = failure?.errors ?? [];
    const allShown = faults.length > 0 && faults.every((fault) => this.#shown.has(fault));
    this.#shown.clear();
    return !failure || allShown ? "" : (PLAIN_MESSAGES[failure.code ?? ""] ?? failure.detail);
  }

  /** @param {() => unknown} action */
  async submit(action) {
    if (this.busy) return;
    const doubleTapOver = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
    this.busy = true;
    this.error = undefined;
    try {
      await action();
      this.key = newKey();
    } catch (error) {
      if (!(error instanceof TensidedError || error instanceof InputError)) throw error;
      this.error = error;
      if (this.error.code === "idempotency_key_reused") this.key = newKey();
      // The button stays in view in a long form, and the field at fault may not.
      reveal(`.fault[id^="${CSS.escape(this.id)}/"]`);
    } finally {
      redraw();
      await doubleTapOver;
      this.busy = false;
      redraw();
    }
  }
}

/** @type {Map<string, Form>} */
const forms = new Map();

/** @param {string} id @param {() => Record<string, any>} initial */
export function formFor(id, initial = () => ({})) {
  const form = forms.get(id) ?? new Form(id, initial);
  forms.set(id, form);
  return form;
}

export const forgetForms = () => forms.clear();

/** A copy without what was left blank. @param {any} value @returns {any} */
export function filledIn(value) {
  const given = (/** @type {unknown} */ each) => each !== undefined && each !== "";
  if (Array.isArray(value)) return value.map(filledIn).filter(given);
  if (typeof value === "string") return value.trim();
  if (typeof value !== "object") return value;
  const entries = Object.entries(value).map(([name, each]) => [name, filledIn(each)]);
  return Object.fromEntries(entries.filter(([, each]) => given(each)));
}
