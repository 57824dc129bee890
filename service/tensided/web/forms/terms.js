// A roll's terms, such as its intent and its action, with the page's words for them.

/** @import {FormField} from "../client.js" */
/** @import {Field} from "./can-fields.js" */

/** @type {Record<string, Partial<Field>>} */
const WORDING = {
  "/target_id": {
    none: "None",
    hint: "With none, each opponent takes the effect. A recovery goes to whoever rolls.",
  },
  "/hold": { type: "boolean", label: "Hold it open until the GM settles it" },
  "/advantage/holder_id": { none: "Whoever rolls" },
  "/real_action": { hint: "Only you and the GM see this. Others see the action, as a cover." },
};

/** @param {FormField} field @returns {Field} */
export const worded = (field) => ({ ...field, ...WORDING[field.pointer] });
