// The sections that list kernels: the top kernels and the advice.

import { grouping, runs } from "./data.js";
import { bar, cell, make, tableOf } from "./elements.js";
import { fixed, shortened } from "./text.js";
import { numberIn, pickedKernel, state, valueCell } from "./view.js";

/** @import { Finding, KernelAdvice } from "./data.js" */
/** @typedef {(group: number) => void} Picker */

/**
 * A click picks the kernel, if the picker offers it.
 * @param {string} name
 * @param {Picker} pick
 * @param {Node[]} others The cells after the name.
 */
function kernelRow(name, pick, others) {
  const cells = [cell(shortened(name), "kernel", name), ...others];
  const group = grouping === "kernel" ? runs[0].groups.groups.findIndex((each) => each.name === name) : -1;
  if (group < 0) return make("tr", {}, cells);
  const picked = group === state.group;
  return make("tr", { className: picked ? "pick picked" : "pick", onclick: () => pick(picked ? -1 : group) }, cells);
}

/** @param {Picker} pick */
export function topKernels(pick) {
  const table = runs[state.run].whole.tables.find((each) => each.style === "top_kernels");
  if (!table) return [];
  const count = table.roles.indexOf("count");
  const mean = table.roles.indexOf("average");
  const share = table.roles.indexOf("share");
  const rows = table.rows.filter((row) => numberIn(row, count) !== null).map((row) => kernelRow(row.name, pick,
    [valueCell(row, count, { exact: true }), valueCell(row, mean), valueCell(row, share), bar(numberIn(row, share))]));
  return [tableOf(["Kernel", ">Count", `>Mean (${table.columns[mean].unit})`, ">Time (%)", ""], rows)];
}

/** @param {Finding} finding */
function findingOf(finding, className = "finding") {
  const metrics = finding.metrics.map(({ key, value, unit, description }) =>
    make("span", { className: "faint", title: description }, `${key} ${fixed.format(value)} ${unit}`));
  return make("div", { className }, make("b", {}, finding.title), make("p", {}, finding.remedy), metrics);
}

/** @param {KernelAdvice} kernel */
const findingTitles = (kernel) => cell([make("div", {}, kernel.bound?.title ?? ""),
  ...kernel.findings.map((each) => make("div", { className: "caution" }, each.title))]);

/** @param {Picker} pick */
export function advice(pick) {
  const kernels = runs[state.run].advice.kernels.filter((each) => each.bound || each.findings.length);
  const picked = pickedKernel();
  if (!kernels.length) return [];
  if (!picked && kernels.length > 1)
    return [tableOf(["Kernel", "Findings"], kernels.map((each) => kernelRow(each.name, pick, [findingTitles(each)])))];
  const kernel = picked ? kernels.find((each) => each.name === picked.name) : kernels[0];
  if (!kernel) return [make("p", { className: "faint" }, "No rule holds for this kernel.")];
  const bound = kernel.bound ? [findingOf(kernel.bound, "finding bound")] : [];
  return [...bound, ...kernel.findings.map((each) => findingOf(each))];
}
