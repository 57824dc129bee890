// A whole `can` entry as a button, or as a form behind a fold.

/** @import {Can} from "../client.js" */
/** @import {Session} from "../state/session.js" */
import { fold, formView, problem, submit } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { formFor } from "../ui/form.js";
import { fieldView, valuesToSend } from "./can-fields.js";

/**
 * @param {Session} session @param {string} id @param {Can} can
 * @param {{label: string, verb: string, initial?: Record<string, unknown>,
 *   done?: (answer: any) => unknown}} how
 */
export function offerFold(session, id, can, { label, verb, initial = {}, done }) {
  const form = formFor(id, () => ({ ...initial }));
  const send = async () => {
    const answer = await session.perform(can, valuesToSend(session, form, can.fields), form.key);
    await done?.(answer);
    form.reset();
  };
  return fold(form, label, () =>
    formView(
      label,
      h(
        "div.row",
        {},
        can.fields.map((field) => fieldView(session, form, field)),
      ),
      problem(form),
      submit(form, verb, send, ""),
    ),
  );
}
