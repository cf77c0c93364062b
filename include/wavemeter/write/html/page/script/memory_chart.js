// The memory chart: the boxes of configs/charts.txt, coloured by the loads that the advice rests on.

import { chartsOf } from "./bars.js";
import { footnotes, valueOf } from "./cells.js";
import { aside, card, make } from "./elements.js";
import { cellAt } from "./metric_table.js";
import { isWhole, ownKernel, sheetsOf, tablesOf } from "./runs.js";
import { compact, integer } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { ChartEntry, ChartPart } from "./data.js" */

/** The least load of each colour, in percent. */
const loadSteps = [0, 25, 50, 75];

/** @param {number} load */
const loadClass = (load) => `load${loadSteps.filter((least) => load >= least).length || 1}`;

/** @param {View} view */
export function memoryChart({ run, subject }) {
  const table = tablesOf(subject).find(({ style }) => style === "memory_chart");
  const { parts, caption } = chartsOf(run);
  const rows = new Map(table?.rows.map((row) => [row.keys[0], row]));
  const entries = parts.flatMap(({ values }) => values);
  const cellOf = (/** @type {string} */ key) => {
    const row = rows.get(key);
    return table && row && cellAt(table, row, 0);
  };
  if (2 * entries.filter(({ key }) => typeof cellOf(key)?.value === "number").length <= entries.length)
    return undefined;
  const kernel = ownKernel(subject);
  const loads = new Map(
    (kernel ? sheetsOf(kernel) : [])
      .flatMap((sheet) => sheet.rows)
      .map((row) => [row.keys[0], row.cells[0].value ?? 0]),
  );

  /** @type {(entry: ChartEntry, value: import("./elements.js").Content) => HTMLElement} */
  const line = ({ label, key }, value) => {
    const element = make(
      "div",
      { title: `${key} ${rows.get(key)?.description ?? ""}` },
      make("dt", "", label),
      make("dd", "", value),
    );
    element.dataset.key = key;
    return element;
  };
  /** @param {ChartPart} part */
  const drawn = ({ title, level, lane, lanes, values, loads: wanted }) => {
    const known = wanted.filter(({ key }) => loads.has(key));
    const load = known.length ? loadClass(Math.max(...known.map(({ key }) => loads.get(key) ?? 0))) : "";
    const element = make(
      "div",
      title ? `box ${load}` : "arrow",
      title && make("h3", "", title),
      known.length > 0 &&
        make(
          "dl",
          "loads",
          known.map((entry) => line(entry, `${integer(loads.get(entry.key) ?? 0)}%`)),
        ),
      values.length > 0 &&
        make(
          "dl",
          "",
          values.map((entry) =>
            line(
              entry,
              valueOf(cellOf(entry.key), (value) => compact(value) + (rows.get(entry.key)?.unit === "%" ? "%" : "")),
            ),
          ),
        ),
    );
    element.style.gridArea = `${level + 1} / ${lane + 1} / auto / span ${lanes}`;
    element.style.setProperty("--lanes", String(lanes));
    return element;
  };
  const legend = loadSteps.map((least, i) =>
    make(
      "span",
      `swatch ${loadClass(least)}`,
      loadSteps[i + 1] ? `${least}–${loadSteps[i + 1]}%` : `${least}% or more`,
    ),
  );
  return card(
    "memory",
    "Memory chart",
    make("div", "chart", parts.map(drawn)),
    loads.size > 0
      ? aside("The highest load of a box: ", legend)
      : isWhole(subject) && !kernel && aside("Pick a kernel to see the boxes coloured by load."),
    aside(caption),
    footnotes(entries.map(({ key }) => [rows.get(key)?.name ?? key, cellOf(key)])),
  );
}
