// The sections that draw: the roofline, the memory chart, the speed-of-light bars and the channels' heat map.

import { bar, byId, cell, make, tableOf } from "./elements.js";
import { compact, fixed } from "./text.js";
import { hiddenRows, metricTables, numberIn, pickedKernel, state, valueCell } from "./view.js";

/** @import { Table } from "./data.js" */

/**
 * A copy of the SVG that the library drew for the picked run, if it drew one.
 * @param {string} name
 */
function figure(name) {
  const template = /** @type {HTMLTemplateElement} */ (byId(`${name}-${state.run}`));
  return /** @type {Element | undefined} */ (template.content.firstElementChild?.cloneNode(true));
}

export function roofline() {
  const image = figure("roofline");
  if (!image?.querySelector("circle")) return [];
  const picked = pickedKernel();
  for (const points of image.querySelectorAll("[data-kernel]"))
    points.classList.toggle("dimmed", picked !== null && Number(points.getAttribute("data-kernel")) !== picked.kernel);
  return [image];
}

export function memoryChart() {
  const image = figure("memory");
  const table = metricTables(state.run).find((each) => each.style === "memory_chart");
  if (!image || !table || 2 * hiddenRows(table).length > table.rows.length) return [];
  for (const text of image.querySelectorAll("[data-key]")) {
    const row = table.rows.findIndex((each) => each.keys[0] === text.getAttribute("data-key"));
    const value = row < 0 ? null : numberIn(table.rows[row], 0);
    text.textContent = value === null ? "n/a" : compact(value) + (table.share_rows?.includes(row) ? "%" : "");
  }
  return [image];
}

/** @param {Table} table */
const percentOfPeakColumn = (table) => table.columns.findIndex((column) => column.statistic === "percent_of_peak");

export function speedOfLight() {
  const table = metricTables(state.run).find((each) => percentOfPeakColumn(each) >= 0);
  if (!table) return [];
  const share = percentOfPeakColumn(table);
  const rows = table.rows.filter((row) => numberIn(row, share) !== null).map((row) =>
    make("tr", { title: row.description }, cell(row.name), valueCell(row, 0), cell(row.unit, "faint"),
      valueCell(row, share), bar(numberIn(row, share))));
  const half = Math.ceil(rows.length / 2);
  return [rows.slice(0, half), rows.slice(half)].filter((part) => part.length)
    .map((part) => tableOf(["Metric", ">Avg", "Unit", ">Of peak (%)", ""], part));
}

/** @type {(table: Table, column: number) => Node[]} */
function heatRow(table, column) {
  const values = table.rows.map((row) => numberIn(row, column));
  const known = values.filter((value) => value !== null);
  const most = Math.max(0, ...known);
  if (!most) return [];
  const squares = values.map((value, i) => {
    const title = `Channel ${table.rows[i].name}: ${value === null ? "n/a" : fixed.format(value)}`;
    const square = make("div", { title });
    square.style.background = value === null ? "#e5e7eb" : `hsl(204 60% ${96 - (60 * Math.max(value, 0)) / most}%)`;
    return square;
  });
  const [first] = table.rows;
  const name = first.keys[column].replace(/^channel\.|\[.*/g, "").replaceAll("_", " ") ||
    `${table.title}: ${table.columns[column].title}`;
  const range = `${compact(Math.min(...known))} to ${compact(most)}`;
  return [make("tr", {}, cell(name, "", first.description), cell(make("div", { className: "heat" }, squares)),
    cell(range, "number faint", table.columns[column].unit || first.unit))];
}

export function channels() {
  const rows = metricTables(state.run).filter((table) => table.per_channel)
    .flatMap((table) => table.main_columns.flatMap((column) => heatRow(table, column)));
  return rows.length ? [tableOf(["Metric", "Channels, from 0. Darker is more.", ">Range"], rows)] : [];
}
