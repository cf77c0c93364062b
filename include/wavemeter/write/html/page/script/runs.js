// The runs, and what the reader can pick in each. Values are unpacked when they are first shown.

import { data, remembered, textAt } from "./data.js";
import { Unpacker, unpackList } from "./packed.js";

/** @import { FindingForm, Index, Packed, Shape, SheetForm, StoredFinding, StoredKernel, StoredRun } from "./data.js" */
/** @import { Cell } from "./packed.js" */

/**
 * @typedef {StoredRun & {index: number}} Run
 * @typedef {{index: number, id: string, name: string, unit: string, description: string, keys: string[],
 *            texts: string[]}} Row Its keys and texts are by column.
 * @typedef {Omit<Shape, "rows"> & {rows: Row[], cells: (Cell[] | undefined)[]}} Table Its cells are by column.
 * @typedef {Subject & {id: number, stored: StoredKernel, total: Cell, mean: Cell, share: Cell}} Kernel
 */

/**
 * All of a run's dispatches, a kernel, or a group of another kind.
 * @typedef {object} Subject
 * @property {Run} run
 * @property {string} place Its name in the address: "all", a kernel's id, or "g" and a group's index.
 * @property {string} name
 * @property {string} label
 * @property {number} dispatches
 * @property {Kernel} [kernel] The one that all its dispatches are of.
 * @property {{shapes: Index[], panels: Packed, details?: Packed}} [packed]
 */

/** @type {Run[]} */
export const runs = data.runs.map((run, index) => ({ ...run, index }));

export const groupWords = {
  kernel: ["Kernel", "Kernels"],
  dispatch: ["Dispatch", "Dispatches"],
  gpu: ["GPU", "GPUs"],
  node: ["Node", "Nodes"],
  grid: ["Grid", "Grids"],
  operator: ["Operator", "Operators"],
};

/** @type {(run: Run, stored: StoredKernel) => Kernel} */
function kernelFrom(run, stored) {
  const [total, mean, noise, share] = unpackList(stored.times);
  const { id, dispatches } = stored;
  /** @type {Kernel} */
  const kernel = {
    run,
    id,
    stored,
    dispatches,
    total,
    share,
    mean: { ...mean, noise: noise.value ?? 0 },
    place: String(id),
    name: textAt(stored.name),
    label: `#${id} ${textAt(stored.label)}`,
  };
  kernel.kernel = kernel;
  return kernel;
}

export const subjectsOf = remembered((/** @type {Run} */ run) => {
  const kernels = run.kernels.map((stored) => kernelFrom(run, stored));
  const byId = new Map(kernels.map((kernel) => [kernel.id, kernel]));
  /** @type {Subject} */
  const whole = {
    run,
    place: "all",
    name: "",
    label: "All kernels",
    dispatches: run.dispatches,
    kernel: kernels.length === 1 ? kernels[0] : undefined,
    packed: { shapes: run.tables, panels: run.panels, details: run.details },
  };
  /** @type {Subject[]} */
  const groups = [];
  run.groups.forEach((group, i) => {
    const packed = { shapes: run.group_tables, panels: group.panels, details: run.channel_details[i] };
    const kernel = byId.get(group.kernel ?? -1);
    const name = textAt(group.name);
    if (run.by === "kernel" && kernel) {
      kernel.packed = packed;
    } else {
      const label = `${groupWords[run.by][0]} ${group.label ?? name}`;
      groups.push({ run, place: `g${i}`, name, label, dispatches: group.dispatches ?? 0, kernel, packed });
    }
  });
  if (whole.kernel) whole.kernel.packed ??= whole.packed;
  return {
    whole,
    kernels,
    groups,
    byId,
    byPlace: new Map([whole, ...kernels, ...groups].map((each) => [each.place, each])),
  };
});

/** @param {Subject} subject */
export const isWhole = (subject) => subject.place === "all";

/**
 * The kernel whose time and advice are the subject's own. A group has only some of its kernel's dispatches.
 * @param {Subject | undefined} subject
 */
export const ownKernel = (subject) => (subject?.place[0] === "g" ? undefined : subject?.kernel);

const rowsOf = remembered((/** @type {Shape} */ shape) =>
  shape.rows.map(([id, name, unit, description, keys, texts], index) => ({
    index,
    id,
    name: textAt(name),
    unit: textAt(unit),
    description: textAt(description),
    keys: shape.columns.map((_, column) => textAt(keys[column] ?? keys[0])),
    texts: (texts ?? []).map(textAt),
  })),
);

/** @type {(index: Index, fill: (shape: Shape) => Table["cells"]) => Table} */
function tableFrom(index, fill) {
  const shape = /** @type {Shape} */ (data.shared[index]);
  return { ...shape, rows: rowsOf(shape), cells: fill(shape) };
}

/** @type {(input: Unpacker | undefined, shape: Shape) => Cell[] | undefined} */
const columnFrom = (input, shape) => input?.[shape.per_channel ? "series" : "singles"](shape.rows.length);

/** The tables of metrics; none if the page had no room for the subject's. */
export const tablesOf = remembered((/** @type {Subject} */ { packed }) => {
  if (!packed) return [];
  const panels = new Unpacker(packed.panels);
  const details = packed.details === undefined ? undefined : new Unpacker(packed.details);
  return packed.shapes.map((index) =>
    tableFrom(index, (shape) =>
      shape.columns.map((column) => {
        const cells = columnFrom(shape.per_channel && !column.main ? details : panels, shape);
        const noises = column.average && columnFrom(shape.per_channel ? details : panels, shape);
        if (noises) cells?.forEach((cell, row) => (cell.noise = noises[row].value ?? 0));
        return cells;
      }),
    ),
  );
});

/** The tables whose rows are kernels, dispatches or fields of the system. */
export const listsOf = remembered((/** @type {Run} */ run) => {
  const input = new Unpacker(run.lists);
  return run.list_tables.map((index) => tableFrom(index, (shape) => shape.columns.map(() => columnFrom(input, shape))));
});

/**
 * Whether the profile and the GPU can give some cell of the row besides its peak.
 * @type {(table: Table, row: Row) => boolean}
 */
export const isAvailable = (table, row) =>
  table.columns.some(
    (column, i) =>
      (i === 0 || !(column.peak || column.of_peak)) && table.cells[i] && !table.cells[i][row.index].remark.unavailable,
  );

/** @param {string} key */
export const withoutChannel = (key) => key.split("[")[0];

/** @param {StoredFinding} stored */
export function findingFrom([index, remedy, values]) {
  const form = /** @type {FindingForm} */ (data.shared[index]);
  const [gain, profileGain, ...cells] = unpackList(values);
  const evidence = form.metrics.map(({ key, unit, description, note }, i) => ({
    key,
    unit,
    description: textAt(description),
    cell: { ...cells[i], remark: { text: note } },
  }));
  return { ...form, remedy: textAt(remedy), gain: gain.value, profileGain: profileGain.value, evidence };
}

/** @typedef {ReturnType<typeof findingFrom>} Finding */

export const findingsOf = remembered((/** @type {Kernel} */ kernel) => (kernel.stored.findings ?? []).map(findingFrom));

export const sheetsOf = remembered((/** @type {Kernel} */ kernel) =>
  (kernel.stored.sheets ?? []).map(([index, values]) => {
    const form = /** @type {SheetForm} */ (data.shared[index]);
    const cells = unpackList(values);
    return { ...form, rows: form.rows.map((row) => ({ ...row, cells: cells.splice(0, form.columns.length) })) };
  }),
);
