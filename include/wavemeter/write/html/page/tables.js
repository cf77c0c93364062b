// The section with all the metrics, by panel, and its search.

import { changeCells } from "./changes.js";
import { runs } from "./data.js";
import { byId, cell, control, make, tableOf } from "./elements.js";
import { runLabel } from "./text.js";
import { hiddenRows, metricTables, state, valueCell } from "./view.js";

/** @import { Column, Row, Table } from "./data.js" */

/** @param {Column} column */
const isPeak = (column) => ["peak", "percent_of_peak"].includes(column.statistic);

/** @type {(table: Table, row: Row, words: string[]) => boolean} */
function matches(table, row, words) {
  const text = `${row.id} ${row.name} ${row.keys.join(" ")} ${row.description} ${table.title}`.toLowerCase();
  return words.every((word) => text.includes(word));
}

/**
 * @param {Table[]} same One table of each run.
 * @param {string[]} words What a row must mention.
 */
function metricTable(same, words) {
  const [table] = same;
  const compared = same.length > 1;
  const columns = compared ? table.main_columns : table.columns.map((_, i) => i);
  const titles = columns.flatMap((column) => same.flatMap((each, run) => {
    const title = `>${compared ? runLabel(run) + " " : ""}${table.columns[column].title}`;
    return each.percents ? [title, ">Change"] : [title];
  }));
  const rows = table.rows.flatMap((row, r) => {
    if (!matches(table, row, words) || same.every((each) => hiddenRows(each).includes(r))) return [];
    const values = columns.flatMap((column) => same.flatMap((each) => [
      valueCell(each.rows[r], column, { exact: !table.grouped, optional: isPeak(table.columns[column]) }),
      ...changeCells(each, r, column),
    ]));
    return [make("tr", {}, cell(row.id, "faint"), cell(row.name, "", row.keys[0]), cell(row.unit, "faint"), values,
      cell(table.per_channel && r ? "" : row.description, "description"))];
  });
  if (!rows.length) return [];
  return [make("h3", {}, `${table.id} ${table.title}`),
    tableOf(["Id", table.per_channel ? "Channel" : "Metric", "Unit", ...titles, "Description"], rows)];
}

/** @type {(table: Table, searching: boolean) => HTMLDetailsElement} */
function panelOf({ panel_id: id, panel_title: title }, searching) {
  const remember = () => (panel.open ? state.openPanels.delete(id) : state.openPanels.add(id));
  const panel = make("details", { open: searching || state.openPanels.has(id) },
    make("summary", { onclick: remember }, `${id}. ${title}`));
  return panel;
}

export function showTables() {
  const words = control("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const tables = runs.map((run, i) =>
    [...run.whole.tables.filter((table) => table.style === "system"), ...metricTables(i)]);
  /** @type {Map<string, HTMLDetailsElement>} */
  const panels = new Map();
  tables[0].forEach((table, t) => {
    const content = metricTable(tables.map((each) => each[t]), words);
    if (!content.length) return;
    const panel = panels.get(table.panel_id) ?? panelOf(table, words.length > 0);
    panel.append(...content);
    panels.set(table.panel_id, panel);
  });
  const nothing = make("p", { className: "faint" }, "No metric matches.");
  byId("tables").replaceChildren(...(panels.size ? panels.values() : [nothing]));
}
