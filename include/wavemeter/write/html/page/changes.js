// How the runs differ from the baseline.

import { runs } from "./data.js";
import { cell, make, tableOf } from "./elements.js";
import { fixed, runLabel } from "./text.js";
import { metricTables, ofPickedGroup, pickedReport, state } from "./view.js";

/** @import { Change, Percent, Table } from "./data.js" */

/** @param {Percent} percent */
function percentCell(percent) {
  if (typeof percent !== "number") return cell(percent ? "from 0" : "", "number faint");
  return cell(`${percent > 0 ? "+" : ""}${fixed.format(percent)}%`, percent ? "number" : "number faint");
}

/**
 * The change in a main column, if the table is one that is compared.
 * @type {(table: Table, row: number, column: number) => Node[]}
 */
export function changeCells({ percents, main_columns: columns }, row, column) {
  return percents ? [percentCell(ofPickedGroup(percents)[row * columns.length + columns.indexOf(column)])] : [];
}

/** @param {Change} change */
function changeRow({ id, metric, key, unit, baseline, value, percent }) {
  const row = metricTables(0).flatMap((table) => table.rows).find((each) => each.id === id && each.keys.includes(key));
  return make("tr", { title: row?.description ?? "" }, cell(id, "faint"), cell(metric), cell(key, "faint"),
    cell(fixed.format(baseline), "number"), cell(fixed.format(value), "number"), percentCell(percent ?? "from_zero"),
    cell(unit, "faint"));
}

export function largestChanges() {
  if (runs.length < 2) return [];
  const other = Math.max(state.run, 1);
  const rows = ofPickedGroup(pickedReport(other).leading_changes).map(changeRow);
  if (!rows.length) return [make("p", {}, "No average differs.")];
  return [tableOf(["Id", "Metric", "Key", ">Baseline", `>${runLabel(other)}`, ">Change", "Unit"], rows)];
}
