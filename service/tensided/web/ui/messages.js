// The server's errors are written for programmers. This puts them in the page's words.

import { title } from "./words.js";

/** @type {Record<string, string>} */
const BY_CODE = {
  stale_version:
    "Someone changed this a moment ago. What you entered is kept: check it and try again.",
  idempotency_key_reused: "Your last try did go through. Check the log before you do this again.",
  unreachable: "The server did not answer. What you entered is kept: try again.",
};

/** @type {Record<string, string>} Values that the page shows under another name. */
const LABELS = {
  private: "“GM and those in it”",
  gm: "“GM only”",
  table: "“Everyone”",
  wait: "a call",
};

const LEADING_FIELD = /^`[\w./[\]]+`(?= (is|must|may|cannot|takes|needs)\b)/;

/** Replaces each `api_name`. Other text in backticks, such as a command, is left as it is.
 * @param {string} detail */
export const plainWords = (detail) =>
  detail.replace(/`([a-z][a-z_.]*)`/g, (_, name) => {
    const last = name.split(".").at(-1);
    return Object.hasOwn(LABELS, last) ? LABELS[last] : title(last.replace(/_id$/, ""));
  });

/** A message that is shown under its field, and so need not name it. @param {string} detail */
export const underField = (detail) => detail.replace(LEADING_FIELD, "This");

/** @param {{code?: string, detail: string}} failure */
export const messageOf = ({ code = "", detail }) => BY_CODE[code] ?? plainWords(detail);
