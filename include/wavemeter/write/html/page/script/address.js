// The state of the page lies in its address, so a link, a reload and Back all restore the view.
//
//   run, kernel         what is shown: a run's index, and a subject's place
//   base, base_kernel   the baseline: a run's index or "none", and a place if it is not the same kernel
//   finding             the rule whose evidence is pointed at
//   q, name             the search for metrics, and that for kernels
//   open, shut          the folds that are not as they start
//   sort.ID, rows.ID    a table's order, and how many of its rows are shown

import { counterpart } from "./compare.js";
import { runs, subjectsOf } from "./runs.js";

/** @import { Run, Subject } from "./runs.js" */
/** @typedef {Record<string, string | undefined>} Settings Those that are undefined or empty are dropped. */

let settings = new URLSearchParams(location.hash.slice(1));
/** @type {(moved: boolean) => void} */
let redraw = () => {};

/** @param {string} name */
export const setting = (name) => settings.get(name) ?? "";

/** @param {Settings} changes */
function settingsWith(changes) {
  const changed = new URLSearchParams(settings);
  // An empty fragment would scroll to the top.
  if (!changed.has("run")) changed.set("run", String(runs.length - 1));
  for (const [name, value] of Object.entries(changes)) {
    if (value) changed.set(name, value);
    else changed.delete(name);
  }
  return changed;
}

/** @param {Settings} changes */
export const addressWith = (changes) => `#${settingsWith(changes)}`;

/**
 * Shows another view, which Back undoes.
 * @param {Settings} changes
 * @param {boolean} moved Whether the reader is to be taken to it, or stays at a control.
 */
export function goTo(changes, moved) {
  settings = settingsWith(changes);
  location.hash = String(settings);
  redraw(moved);
}

/**
 * Notes what the caller draws itself.
 * @param {Settings} changes
 */
export function remember(changes) {
  settings = settingsWith(changes);
  location.replace(`#${settings}`);
}

/** @param {string} name */
const listed = (name) => setting(name).split(" ").filter(Boolean);

/** @param {string} fold */
export const isOpen = (fold, atFirst = false) => atFirst !== listed(atFirst ? "shut" : "open").includes(fold);

/** @type {(fold: string, open: boolean, atFirst?: boolean) => void} */
export function rememberFold(fold, open, atFirst = false) {
  const name = atFirst ? "shut" : "open";
  const others = listed(name).filter((each) => each !== fold);
  remember({ [name]: (open === atFirst ? others : [...others, fold]).join(" ") });
}

/** @param {(moved: boolean) => void} draw */
export function followAddress(draw) {
  redraw = draw;
  addEventListener("hashchange", () => {
    const now = new URLSearchParams(location.hash.slice(1));
    if (String(now) === String(settings)) return;
    settings = now;
    draw(false);
  });
}

/** @param {Subject} subject */
export const settingsFor = ({ run, place }) => ({
  run: String(run.index),
  kernel: place === "all" ? undefined : place,
  finding: undefined,
});

/**
 * @typedef {object} View
 * @property {Run} run
 * @property {Subject} subject
 * @property {Run} [baseRun]
 * @property {Subject} [fixedBaseline] The one that everything is set against, if the reader chose one.
 * @property {Subject} [baseline] The subject's, if it has one other than itself.
 * @property {string[]} unknown What the address names and the page does not have.
 */

/** @type {(view: View, subject: Subject) => Subject | undefined} */
export const baselineOf = ({ baseRun, fixedBaseline }, subject) =>
  baseRun && (fixedBaseline ?? counterpart(subject, baseRun));

/** @returns {View} */
export function currentView() {
  /** @type {string[]} */
  const unknown = [];
  /** @type {<Found>(name: string, find: (text: string) => Found | undefined) => Found | undefined} */
  const named = (name, find) => {
    const found = setting(name) ? find(setting(name)) : undefined;
    if (setting(name) && !found) unknown.push(`${name}=${setting(name)}`);
    return found;
  };
  const runAt = (/** @type {string} */ text) => runs.find((each) => String(each.index) === text);
  const run = named("run", runAt) ?? runs[runs.length - 1];
  const subject = named("kernel", (place) => subjectsOf(run).byPlace.get(place)) ?? subjectsOf(run).whole;
  const baseRun = setting("base") === "none" ? undefined : (named("base", runAt) ?? (run.index ? runs[0] : undefined));
  const fixedBaseline = baseRun && named("base_kernel", (place) => subjectsOf(baseRun).byPlace.get(place));
  const view = { run, subject, baseRun, fixedBaseline, unknown };
  const baseline = baselineOf(view, subject);
  return { ...view, baseline: baseline === subject ? undefined : baseline };
}
