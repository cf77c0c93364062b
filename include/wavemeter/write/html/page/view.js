// What the reader has picked, and the values that go with it.

import { grouping, runs } from "./data.js";
import { cell } from "./elements.js";
import { fixed } from "./text.js";

/** @import { Row, Table } from "./data.js" */

/** A group of -1 stands for all together. */
export const state = { run: runs.length - 1, group: -1, openPanels: new Set(["2"]) };

/** @param {number} run */
export const pickedReport = (run) => (state.group < 0 ? runs[run].whole : runs[run].groups);

/** @param {number} run */
export const metricTables = (run) => pickedReport(run).tables.filter((table) => table.grouped);

export const pickedKernel = () =>
  (grouping === "kernel" && state.group >= 0 ? runs[state.run].groups.groups[state.group] : null);

/** @param {unknown[]} byGroup */
const groupIn = (byGroup) => (byGroup.length > 1 ? Math.max(state.group, 0) : 0);

/** @type {<Entry>(byGroup: Entry[]) => Entry} */
export const ofPickedGroup = (byGroup) => byGroup[groupIn(byGroup)];

/** @param {Table} table */
export const hiddenRows = (table) => ofPickedGroup(table.hidden_rows);

/** @type {(row: Row, column: number) => number | null} */
export function numberIn(row, column) {
  const value = ofPickedGroup(row.values)[column];
  return typeof value === "number" ? value : null;
}

/** @type {(row: Row, column: number) => Row["notes"][number] | undefined} */
function noteOn(row, column) {
  const group = groupIn(row.values);
  return row.notes.find((note) => note.cells.some(([g, c]) => g === group && c === column));
}

/**
 * @param {Row} row
 * @param {number} column
 * @param {{exact?: boolean, optional?: boolean}} [how] An optional cell is blank if it has no formula.
 */
export function valueCell(row, column, { exact = false, optional = false } = {}) {
  const value = ofPickedGroup(row.values)[column];
  if (typeof value === "string") return cell(value);
  const note = noteOn(row, column);
  if (value === null) return cell(optional && note?.cause === "no_value" ? "" : "n/a", "number faint", note?.text);
  return cell(exact ? String(value) : fixed.format(value), note ? "number caution" : "number", note?.text);
}
