#pragma once

// The script of the HTML report. It reads the JSON format, and puts a profile's text into the page only as
// text nodes.

#include <string_view>

namespace wavemeter::detail {

inline constexpr std::string_view html_script = R"js(
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const runs = data.runs.map((run) => ({ ...run, whole: run.whole.runs[0], groups: run.groups.runs[0] }));
const grouping = runs[0].groups.by;
const state = { run: runs.length - 1, group: -1, openPanels: new Set(["2"]) };

// Text and numbers.
const visible = (text) => text.replace(/[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
  (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
function shortened(name) {
  const bare = name.replace(/^void /, "").replace(/(?<=.)\([^()]*\)$/, "");
  return bare.length > 80 ? `${bare.slice(0, 59)}…${bare.slice(-20)}` : bare;
}
const fixed = new Intl.NumberFormat("en-US", { minimumFractionDigits: data.decimals, maximumFractionDigits: data.decimals });
const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const compact = (value) => brief.format(value).replace("K", "k").replace("B", "G");
const runLabel = (index) => (index ? `Run ${index + 1}` : "Baseline");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) element.append(typeof child === "string" ? visible(child) : child);
  return element;
}
const cell = (content, className = "", title = "") => make("td", { className, title }, content);
const tableOf = (titles, rows) => make("table", {},
  make("tr", {}, titles.map((title) => make("th", { className: title[0] === ">" ? "number" : "" }, title.replace(/^>/, "")))), rows);

function bar(percent) {
  if (percent === null) return cell("");
  const filled = make("div");
  filled.style.width = `${Math.max(0, Math.min(100, percent))}%`;
  return cell(make("div", { className: "bar" }, filled));
}

// A section with nothing to show is hidden.
function fill(id, content) {
  byId(id).replaceChildren(...content);
  byId(id).closest("section").hidden = !content.length;
}

// The values of the picked group. The runs are aligned: a cell has the same indices in each.
const metricTables = (run) => (state.group < 0 ? runs[run].whole : runs[run].groups).tables.filter((t) => t.grouped);
const groupIndex = () => Math.max(state.group, 0);
const valuesOf = (row) => row.values[row.values.length > 1 ? groupIndex() : 0];
const unitOf = (table, row, column) => table.columns[column].unit || row.unit;
const isAverage = (column) => column.statistic === "avg" || ["Avg", "Value"].includes(column.title);
const isPeak = (column) => ["peak", "percent_of_peak"].includes(column.statistic);
const pickedKernel = () => (grouping === "kernel" && state.group >= 0 ? runs[state.run].groups.groups[state.group] : null);

function noteOn(row, column) {
  const group = row.values.length > 1 ? groupIndex() : 0;
  return row.notes.find((note) => note.cells.some(([g, c]) => g === group && c === column));
}

function isAvailable(row) {
  return valuesOf(row)[0] !== null || !["not_collected", "not_on_arch", "unknown_spec"].includes(noteOn(row, 0)?.cause);
}

function mainColumns(table) {
  const averages = table.columns.flatMap((column, i) => (isAverage(column) ? [i] : []));
  return averages.length ? averages : [Math.max(0, table.columns.findIndex((column) => column.title === "Median"))];
}

function valueCell(row, column, whole = false, optional = false) {
  const value = valuesOf(row)[column];
  if (typeof value === "string") return cell(value);
  const note = noteOn(row, column)?.text ?? "";
  if (value === null) return cell(optional && noteOn(row, column)?.cause === "no_value" ? "" : "n/a", "number faint", note);
  return cell(whole ? String(value) : fixed.format(value), note ? "number caution" : "number", note);
}

const percentChange = (before, after) => (before && after !== null ? (100 * (after - before)) / Math.abs(before) : null);

function changeCell(before, after) {
  const percent = percentChange(before, after);
  if (percent === null) return cell(before === 0 && after ? "from 0" : "", "number faint");
  return cell(`${percent > 0 ? "+" : ""}${fixed.format(percent)}%`, percent ? "number" : "number faint");
}

// The sections.
function pick(group) {
  state.group = group;
  byId("picker").value = group;
  render();
}

function kernelRow(name, ...cells) {
  const group = grouping === "kernel" ? runs[0].groups.groups.findIndex((each) => each.name === name) : -1;
  if (group < 0) return make("tr", {}, cells);
  const picked = group === state.group;
  return make("tr", { className: picked ? "pick picked" : "pick", onclick: () => pick(picked ? -1 : group) }, cells);
}

function topKernels() {
  const table = runs[state.run].whole.tables.find((each) => each.style === "top_kernels");
  if (!table) return [];
  const [count, mean, share] = ["Count", "Mean", "Pct"].map((title) => table.columns.findIndex((c) => c.title === title));
  const rows = table.rows.filter((row) => row.values[0][count] !== null).map((row) =>
    kernelRow(row.name, cell(shortened(row.name), "kernel", row.name), valueCell(row, count, true), valueCell(row, mean),
      valueCell(row, share), bar(row.values[0][share])));
  return [tableOf(["Kernel", ">Count", `>Mean (${table.columns[mean].unit})`, ">Time (%)", ""], rows)];
}

function findingOf(finding, className) {
  const metrics = finding.metrics.map((metric) =>
    make("span", { className: "faint", title: metric.description }, `${metric.key} ${fixed.format(metric.value)} ${metric.unit}`));
  return make("div", { className }, make("b", {}, finding.title), make("p", {}, finding.remedy), metrics);
}

function advice() {
  const kernels = runs[state.run].advice.kernels.filter((kernel) => kernel.bound || kernel.findings.length);
  const picked = pickedKernel();
  if (!kernels.length) return [];
  if (!picked && kernels.length > 1) {
    return [tableOf(["Kernel", "Findings"], kernels.map((kernel) => kernelRow(kernel.name, cell(shortened(kernel.name), "kernel", kernel.name),
      cell([make("div", {}, kernel.bound?.title ?? ""), ...kernel.findings.map((each) => make("div", { className: "caution" }, each.title))]))))];
  }
  const kernel = picked ? kernels.find((each) => each.name === picked.name) : kernels[0];
  if (!kernel) return [make("p", { className: "faint" }, "No rule holds for this kernel.")];
  return [...(kernel.bound ? [findingOf(kernel.bound, "finding bound")] : []), ...kernel.findings.map((each) => findingOf(each, "finding"))];
}

const figure = (name) => byId(`${name}-${state.run}`).content.firstElementChild?.cloneNode(true);

function roofline() {
  const image = figure("roofline");
  if (!image?.querySelector("circle")) return [];
  const picked = pickedKernel();
  for (const points of image.querySelectorAll("[data-kernel]"))
    points.classList.toggle("dimmed", picked !== null && Number(points.dataset.kernel) !== picked.kernel);
  return [image];
}

function memoryChart() {
  const image = figure("memory");
  const rows = metricTables(state.run).find((table) => table.style === "memory_chart")?.rows ?? [];
  if (!image || 2 * rows.filter(isAvailable).length < rows.length) return [];
  for (const text of image.querySelectorAll("[data-key]")) {
    const row = rows.find((each) => each.keys[0] === text.dataset.key);
    const value = row ? valuesOf(row)[0] : null;
    text.textContent = value === null ? "n/a" : compact(value) + (row.unit === "%" ? "%" : "");
  }
  return [image];
}

function speedOfLight() {
  const table = metricTables(state.run).find((each) => each.columns.some((c) => c.statistic === "percent_of_peak"));
  if (!table) return [];
  const share = table.columns.findIndex((column) => column.statistic === "percent_of_peak");
  const rows = table.rows.filter((row) => valuesOf(row)[share] !== null).map((row) =>
    make("tr", { title: row.description }, cell(row.name), valueCell(row, 0), cell(row.unit, "faint"), valueCell(row, share), bar(valuesOf(row)[share])));
  const half = Math.ceil(rows.length / 2);
  return [rows.slice(0, half), rows.slice(half)].filter((part) => part.length)
    .map((part) => tableOf(["Metric", ">Avg", "Unit", ">Of peak (%)", ""], part));
}

function heatRow(table, column) {
  const values = table.rows.map((row) => valuesOf(row)[column]);
  const known = values.filter((value) => value !== null);
  const most = Math.max(0, ...known);
  if (!most) return [];
  const squares = values.map((value, i) => {
    const square = make("div", { title: `Channel ${table.rows[i].name}: ${value === null ? "n/a" : fixed.format(value)}` });
    square.style.background = value === null ? "#e5e7eb" : `hsl(204 60% ${96 - (60 * Math.max(value, 0)) / most}%)`;
    return square;
  });
  const name = table.rows[0].keys[column].replace(/^channel\.|\[.*/g, "").replaceAll("_", " ") || `${table.title}: ${table.columns[column].title}`;
  return [make("tr", {}, cell(name, "", table.rows[0].description), cell(make("div", { className: "heat" }, squares)),
    cell(`${compact(Math.min(...known))} to ${compact(most)}`, "number faint", unitOf(table, table.rows[0], column)))];
}

function channels() {
  const rows = metricTables(state.run).filter((table) => table.per_channel)
    .flatMap((table) => mainColumns(table).flatMap((column) => heatRow(table, column)));
  return rows.length ? [tableOf(["Metric", "Channels, from 0. Darker is more.", ">Range"], rows)] : [];
}

function largestChanges() {
  if (runs.length < 2) return [];
  const other = Math.max(state.run, 1);
  const otherTables = metricTables(other);
  const changes = new Map();
  metricTables(0).forEach((table, t) => table.per_channel || table.rows.forEach((row, r) => {
    const column = table.columns.findIndex(isAverage);
    const key = row.keys[column] || row.id;
    if (column < 0 || changes.has(key)) return;
    const [before, after] = [row, otherTables[t].rows[r]].map((each) => valuesOf(each)[column]);
    if (typeof before === "number" && typeof after === "number" && before !== after) changes.set(key, { row, before, after, column });
  }));
  const size = (change) => Math.abs(percentChange(change.before, change.after) ?? 0);
  const sorted = [...changes.values()].sort((a, b) => size(b) - size(a));
  const leading = [...sorted.filter(size).slice(0, 10), ...sorted.filter((change) => !size(change)).slice(0, 5)];
  if (!leading.length) return [make("p", {}, "No average differs.")];
  return [tableOf(["Id", "Metric", "Key", ">Baseline", `>${runLabel(other)}`, ">Change", "Unit"], leading.map(({ row, before, after, column }) =>
    make("tr", { title: row.description }, cell(row.id, "faint"), cell(row.name), cell(row.keys[column], "faint"), cell(fixed.format(before), "number"),
      cell(fixed.format(after), "number"), changeCell(before, after), cell(row.unit, "faint"))))];
}

// `same` is one table of each run.
function metricTable(same, words) {
  const [table] = same;
  const compared = same.length > 1;
  const columns = compared ? mainColumns(table) : table.columns.map((_, i) => i);
  const titles = columns.flatMap((column) => same.flatMap((_, run) => {
    const title = `>${compared ? runLabel(run) + " " : ""}${table.columns[column].title}`;
    return run && table.grouped ? [title, ">Change"] : [title];
  }));
  const rows = table.rows.flatMap((row, r) => {
    const text = `${row.id} ${row.name} ${row.keys.join(" ")} ${row.description} ${table.title}`.toLowerCase();
    if (!words.every((word) => text.includes(word)) || !same.some((each) => isAvailable(each.rows[r]))) return [];
    const values = columns.flatMap((column) => same.flatMap((each, run) => {
      const value = valueCell(each.rows[r], column, !table.grouped, isPeak(table.columns[column]));
      return run && table.grouped ? [value, changeCell(valuesOf(row)[column], valuesOf(each.rows[r])[column])] : [value];
    }));
    return [make("tr", {}, cell(row.id, "faint"), cell(row.name, "", row.keys[0]), cell(row.unit, "faint"), values,
      cell(table.per_channel && r ? "" : row.description, "description"))];
  });
  if (!rows.length) return [];
  return [make("h3", {}, `${table.id} ${table.title}`), tableOf(["Id", table.per_channel ? "Channel" : "Metric", "Unit", ...titles, "Description"], rows)];
}

function allTables() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const tables = runs.map((run, i) => [...run.whole.tables.filter((table) => table.style === "system"), ...metricTables(i)]);
  const panels = new Map();
  tables[0].forEach((table, t) => {
    const content = metricTable(tables.map((each) => each[t]), words);
    if (!content.length) return;
    const id = table.panel_id;
    if (!panels.has(id)) {
      const remember = () => (panels.get(id).open ? state.openPanels.delete(id) : state.openPanels.add(id));
      panels.set(id, make("details", { open: words.length > 0 || state.openPanels.has(id) },
        make("summary", { onclick: remember }, `${id}. ${table.panel_title}`)));
    }
    panels.get(id).append(...content);
  });
  byId("tables").replaceChildren(...(panels.size ? panels.values() : [make("p", { className: "faint" }, "No metric matches.")]));
}

function render() {
  fill("changes", largestChanges());
  fill("kernels", topKernels());
  fill("advice", advice());
  fill("roofline", roofline());
  fill("memory", memoryChart());
  fill("bars", speedOfLight());
  fill("channels", channels());
  allTables();
}

function start() {
  const named = (index, text) => (runs.length > 1 ? `${runLabel(index)}: ${text}` : text);
  byId("title").append(visible(runs.map((run) => run.whole.run).join(" → ")));
  byId("summary").append(...runs.map((run, i) => make("div", {}, named(i, run.summary))));
  byId("picker-label").append({ kernel: "Kernel", dispatch: "Dispatch", gpu: "GPU", node: "Node" }[grouping]);
  byId("picker").append(make("option", { value: -1 }, "All together"),
    ...runs[0].groups.groups.map((group, i) => make("option", { value: i }, shortened(group.name))));
  byId("picker").onchange = (event) => pick(Number(event.target.value));
  byId("run").append(...runs.map((run, i) => make("option", { value: i, selected: i === state.run }, runLabel(i))));
  byId("run-label").hidden = runs.length < 2;
  byId("run").onchange = (event) => {
    state.run = Number(event.target.value);
    render();
  };
  byId("search").oninput = allTables;
  fill("notes", runs.flatMap((run, i) => run.notes.map((note) => make("p", {}, named(i, note)))));
  render();
}
start();
)js";

}  // namespace wavemeter::detail
