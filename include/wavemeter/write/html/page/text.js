// Names and numbers as the page shows them.

import { decimals } from "./data.js";

/**
 * Spells out control characters and those that reorder text.
 * @param {string} text
 */
export const visible = (text) =>
  // eslint-disable-next-line no-control-regex
  text.replace(/[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

/** @param {string} name A kernel's. */
export function shortened(name) {
  const bare = name.replace(/^void /, "").replace(/(?<=.)\([^()]*\)$/, "");
  return bare.length > 80 ? `${bare.slice(0, 59)}…${bare.slice(-20)}` : bare;
}

export const fixed =
  new Intl.NumberFormat("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value */
export const compact = (value) => brief.format(value).replace("K", "k").replace("B", "G");

/** @param {number} index */
export const runLabel = (index) => (index ? `Run ${index + 1}` : "Baseline");
