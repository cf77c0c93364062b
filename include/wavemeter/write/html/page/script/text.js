// Names and numbers as the page shows them.

import { data } from "./data.js";
import { runs } from "./runs.js";

/** @import { Run, Subject } from "./runs.js" */

// eslint-disable-next-line no-control-regex
const invisible = /[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/**
 * Spells out control characters and those that reorder text.
 * @param {string} text
 */
export const visible = (text) => text.replace(invisible, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

/** @param {Intl.NumberFormatOptions} options */
const formatter = (options) =>
  new Intl.NumberFormat("en-US", /** @type {Intl.NumberFormatOptions} */ ({ roundingMode: "halfEven", ...options }))
    .format;

/** @param {number} places */
const withPlaces = (places) => formatter({ minimumFractionDigits: places, maximumFractionDigits: places });

export const fixed = withPlaces(data.decimals);
export const integer = withPlaces(0);
const tenths = withPlaces(1);
const threeDigits = formatter({ maximumSignificantDigits: 3 });
const fourDigits = formatter({ minimumSignificantDigits: 4, maximumSignificantDigits: 4 });

/**
 * Registers, waves and bytes read better without decimals.
 * @param {number} value
 */
export const figure = (value, unit = "") => (Number.isInteger(value) && unit !== "%" ? integer : fixed)(value);

/** @type {(value: number, suffixes: string[], roundsToThousand: number, format: (value: number) => string) => string} */
function scaled(value, suffixes, roundsToThousand, format) {
  let step = 0;
  for (; Math.abs(value) >= roundsToThousand && step + 1 < suffixes.length; ++step) value /= 1000;
  return format(value) + suffixes[step];
}

/** @param {number} value */
export const compact = (value) => scaled(value, ["", "k", "M", "G", "T", "P"], 999.5, threeDigits);

/** @param {number | null} nanoseconds */
export const duration = (nanoseconds) =>
  nanoseconds === null ? "n/a" : scaled(nanoseconds, ["\xa0ns", "\xa0µs", "\xa0ms", "\xa0s"], 999.95, fourDigits);

/** @param {number | null} percent */
export function percentText(percent) {
  if (percent === null) return "n/a";
  return percent > 0 && percent < 0.05 ? "<0.1%" : `${(percent < 1000 ? tenths : integer)(percent)}%`;
}

const hundredths = withPlaces(2);

/** @param {number} percent */
export function signedPercent(percent) {
  const size = Math.abs(percent);
  if (size < 0.005) return "<0.01%";
  return (percent > 0 ? "+" : "−") + (size < 1 ? `${hundredths(size)}%` : percentText(size));
}

/**
 * For where "0.00" would hide why a value is listed.
 * @param {number} value
 */
export const telling = (value) => (value && Math.abs(value) < 10 ** (1 - data.decimals) ? threeDigits : fixed)(value);

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${integer(count)} ${count === 1 ? one : many}`;

/** @param {Run} run */
export const runLabel = (run) => (runs.length > 1 ? `Run ${run.index + 1}` : "This run");

/** @param {Subject} subject */
export const subjectLabel = (subject) =>
  runs.length > 1 ? `${subject.label} of run ${subject.run.index + 1}` : subject.label;
