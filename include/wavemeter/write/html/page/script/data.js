// What page_data.ipp writes. An Index is into `shared`, and Packed is for packed.js.

/**
 * @typedef {number} Index
 * @typedef {string} Packed
 * @typedef {{text: string, launches?: number, missing?: true, unavailable?: true, collectable?: true}} Remark
 * @typedef {{title: string, unit: string, statistic: number, main?: true, average?: true, peak?: true,
 *            of_peak?: true, text?: true, depth?: true, share?: true}} Column
 * @typedef {[id: string, name: Index, unit: Index, description: Index, keys: Index[], texts?: Index[]]} StoredRow
 * @typedef {{id: string, title: string, panel_id: string, panel_title: string, style: string, per_channel: boolean,
 *            rows_left_out: number, columns: Column[], rows: StoredRow[]}} Shape
 * @typedef {{label: string, key: string}} ChartEntry
 * @typedef {{title: string, level: number, lane: number, lanes: number, values: ChartEntry[],
 *            loads: ChartEntry[]}} ChartPart
 * @typedef {{mix_tables: string[], caption: string, parts: ChartPart[]}} Charts
 * @typedef {{row?: string, description: Index, terms: Index[]}} Definition Each term is a name and a formula.
 * @typedef {{rule: string, title: string, kind: string,
 *            metrics: {key: string, unit: string, description: Index, note: string}[]}} FindingForm
 * @typedef {[form: Index, remedy: Index, gainsThenEvidence: Packed]} StoredFinding
 * @typedef {{key: string, title: string, columns: string[],
 *            rows: {name: string, unit: string, keys: string[]}[]}} SheetForm
 * @typedef {{name: string, rate: number | null, label: string}} Ceiling
 */

/**
 * @typedef {object} StoredKernel
 * @property {number} id
 * @property {Index} name
 * @property {Index} label
 * @property {number} dispatches
 * @property {Packed} times The total, the mean and its noise in nanoseconds, and the percent of the profile.
 * @property {string} [verdict]
 * @property {StoredFinding} [bound]
 * @property {Index} [why_unknown]
 * @property {StoredFinding[]} [findings]
 * @property {[form: Index, values: Packed][]} [sheets]
 * @property {[count: number, perStep: number, median: number, slowest: Packed, longest: Packed, shortest?: Packed]} [launches]
 * @property {{key: string, unit: string, values: Packed}[]} [causes] Of its change from the first run.
 */

/**
 * @typedef {object} Roofline
 * @property {string} operation
 * @property {[number, number]} intensities The powers of ten at the ends of the axis.
 * @property {[number, number]} performances
 * @property {Ceiling[]} memory
 * @property {Ceiling[]} compute
 * @property {[id: number, roof: Index, performancePercentThenIntensities: Packed][]} kernels
 */

/**
 * @typedef {object} StoredRun
 * @property {string} name
 * @property {string} summary
 * @property {string} arch Empty unless the library knows it.
 * @property {string} average
 * @property {number} dispatches
 * @property {string[]} blocks
 * @property {string[]} warnings
 * @property {string[]} omissions
 * @property {Index} better From a key to "higher" or "lower".
 * @property {Index} charts
 * @property {Index} definitions
 * @property {Index[]} list_tables The shapes of the tables that are not by group.
 * @property {Packed} lists
 * @property {Index[]} tables The shapes of the others, over all dispatches.
 * @property {Packed} panels
 * @property {Packed} details
 * @property {StoredKernel[]} kernels The longest first.
 * @property {number[]} ranking A kernel's id and the index of a finding, in turn.
 * @property {number} unchecked_rules
 * @property {string} plan_command
 * @property {Roofline} [roofline]
 * @property {"kernel" | "dispatch" | "gpu" | "node" | "grid" | "operator"} by
 * @property {string} sorted_by
 * @property {number} group_count There may be more than `groups` has.
 * @property {Index[]} group_tables
 * @property {{name: Index, panels: Packed, kernel?: number, label?: string, dispatches?: number}[]} groups
 * @property {Packed[]} channel_details For the first groups.
 */

/** @type {{decimals: number, pairs: {baseline: string, renamed: string}[], runs: StoredRun[], shared: unknown[], remarks: Remark[]}} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @param {Index} index */
export const textAt = (index) => /** @type {string} */ (data.shared[index]);

/**
 * A function that works out its answer once for each object.
 * @template {object} Key
 * @template Value
 * @param {(key: Key) => Value} work
 * @returns {(key: Key) => Value}
 */
export function remembered(work) {
  const known = new WeakMap();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key);
  };
}
