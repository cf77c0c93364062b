// What page_data.ipp writes. Reports and advice are in the format of docs/json.md.

/**
 * @typedef {{title: string, statistic: string, unit: string}} Column
 * @typedef {{cause: string, text: string, cells: [group: number, column: number][]}} Note
 * @typedef {number | string | null} Value
 * @typedef {{id: string, name: string, unit: string, description: string, keys: string[], values: Value[][],
 *            notes: Note[]}} Row
 * @typedef {{id: string, title: string, panel_id: string, panel_title: string, style: string, per_channel: boolean,
 *            grouped: boolean, columns: Column[], rows: Row[]}} ReportTable
 * @typedef {{name: string, kernel?: number}} Group
 * @typedef {{run: string, by: "kernel" | "dispatch" | "gpu" | "node" | "grid", groups: Group[],
 *            tables: ReportTable[]}} Report
 * @typedef {{id: string, metric: string, key: string, unit: string, baseline: number, value: number,
 *            percent: number | null}} Change
 * @typedef {{key: string, value: number, unit: string, description: string}} Evidence
 * @typedef {{title: string, remedy: string, metrics: Evidence[]}} Finding
 * @typedef {{name: string, bound: Finding | null, findings: Finding[]}} KernelAdvice
 */

/**
 * What the library decides about a table. In a list by group, a single entry stands for all the groups.
 * @typedef {object} Layout
 * @property {("other" | "average" | "middle" | "count" | "share" | "aside")[]} roles By column.
 * @property {number[]} main_columns Those that stand for the table where there is no room for all.
 * @property {number[][]} hidden_rows By group: those for which the profile or the GPU can give no value.
 * @property {number[]} [share_rows] In the memory chart: those that hold percentages.
 * @property {Percent[][]} [percents] The changes from the baseline: by group, then by row and main column.
 */

/**
 * @typedef {number | "from_zero" | null} Percent
 * @typedef {ReportTable & Layout} Table
 * @typedef {{report: {runs: Report[]}, layouts: Layout[], leading_changes: Change[][]}} Part
 * @typedef {{summary: string, warnings: string[], notes: string[], whole: Part, groups: Part,
 *            advice: {kernels: KernelAdvice[]}}} Run
 */

/** @type {{decimals: number, runs: Run[]}} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

export const decimals = data.decimals;

/** @param {Part} part */
function unpacked({ report: { runs: [report] }, layouts, leading_changes }) {
  return { ...report, tables: report.tables.map((table, i) => ({ ...table, ...layouts[i] })), leading_changes };
}

/** The runs are aligned: a cell has the same indices in each. The first is the baseline. */
export const runs = data.runs.map((run) => ({ ...run, whole: unpacked(run.whole), groups: unpacked(run.groups) }));
export const grouping = runs[0].groups.by;
