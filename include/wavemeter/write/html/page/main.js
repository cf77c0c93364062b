// Fills the header, and draws the sections again whenever the reader picks something.

import { largestChanges } from "./changes.js";
import { channels, memoryChart, roofline, speedOfLight } from "./charts.js";
import { grouping, runs } from "./data.js";
import { byId, control, fill, make } from "./elements.js";
import { advice, topKernels } from "./kernels.js";
import { showTables } from "./tables.js";
import { runLabel, shortened, visible } from "./text.js";
import { state } from "./view.js";

function render() {
  fill("changes", largestChanges());
  fill("kernels", topKernels(pickGroup));
  fill("advice", advice(pickGroup));
  fill("roofline", roofline());
  fill("memory", memoryChart());
  fill("bars", speedOfLight());
  fill("channels", channels());
  showTables();
}

/** @param {number} group */
function pickGroup(group) {
  state.group = group;
  control("picker").value = String(group);
  render();
}

/** @param {number} run */
function pickRun(run) {
  state.run = run;
  render();
}

/** @type {(run: number, text: string) => string} */
const saidOf = (run, text) => (runs.length > 1 ? `${runLabel(run)}: ${text}` : text);

function start() {
  byId("title").append(visible(runs.map((run) => run.whole.run).join(" → ")));
  byId("summary").append(...runs.map((run, i) => make("div", {}, saidOf(i, run.summary))));
  byId("picker-label").append({ kernel: "Kernel", dispatch: "Dispatch", gpu: "GPU", node: "Node", grid: "Grid" }[grouping]);
  byId("picker").append(make("option", { value: "-1" }, "All together"),
    ...runs[0].groups.groups.map((group, i) => make("option", { value: String(i) }, shortened(group.name))));
  byId("picker").onchange = () => pickGroup(Number(control("picker").value));
  byId("run").append(...runs.map((_, i) => make("option", { value: String(i), selected: i === state.run }, runLabel(i))));
  byId("run-label").hidden = runs.length < 2;
  byId("run").onchange = () => pickRun(Number(control("run").value));
  byId("search").oninput = showTables;
  fill("warnings", runs.flatMap((run, i) => run.warnings.map((warning) => make("p", {}, saidOf(i, warning)))));
  fill("notes", runs.flatMap((run, i) => run.notes.map((note) => make("p", {}, saidOf(i, note)))));
  render();
}

start();
