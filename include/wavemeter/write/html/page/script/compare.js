// Subtracts a baseline as catalog/compare does, with the directions and the noise that the library gave.

import { data, remembered } from "./data.js";
import { isWhole, listsOf, subjectsOf, tablesOf, withoutChannel } from "./runs.js";

/** @import { Cell } from "./packed.js" */
/** @import { Row, Run, Subject, Table } from "./runs.js" */

/**
 * @typedef {object} Change
 * @property {number | null} percent Null if the baseline is zero.
 * @property {"same" | "changed" | "better" | "worse" | "noise"} verdict
 */

/**
 * A value whose noise is not on the page is only said to have changed.
 * @type {(before: Cell | undefined, after: Cell | undefined, better?: string) => Change | undefined}
 */
export function changeBetween(before, after, better) {
  if (!before || !after || before.value === null || after.value === null) return undefined;
  const moved = after.value - before.value;
  if (!moved) return { percent: 0, verdict: "same" };
  const percent = before.value ? (100 * moved) / Math.abs(before.value) : null;
  if (before.noise === undefined || after.noise === undefined) return { percent, verdict: "changed" };
  if (Math.abs(moved) <= Math.max(before.noise, after.noise)) return { percent, verdict: "noise" };
  if (!better) return { percent, verdict: "changed" };
  return { percent, verdict: moved > 0 === (better === "higher") ? "better" : "worse" };
}

const oldNames = new Map(data.pairs.map((pair) => [pair.renamed, pair.baseline]));

/**
 * What a subject goes by in every run. A grid's name starts with its kernel's.
 * @param {Subject} subject
 */
function commonName({ run, place, name, kernel }) {
  const old = run.index > 0 && kernel && name.startsWith(kernel.name) && oldNames.get(kernel.name);
  return (place[0] === "g" ? "g" : "k") + (old ? old + name.slice(kernel.name.length) : name);
}

const subjectsByName = remembered((/** @type {Run} */ run) => {
  const { kernels, groups } = subjectsOf(run);
  return new Map([...kernels, ...groups].map((subject) => [commonName(subject), subject]));
});

/** @type {(subject: Subject, run: Run) => Subject | undefined} */
export const counterpart = (subject, run) =>
  isWhole(subject) ? subjectsOf(run).whole : subjectsByName(run).get(commonName(subject));

/**
 * Ids differ between archs, so a cell is known by what it shows.
 * @type {(table: Table, row: Row, column: number) => string}
 */
const identityOf = (table, row, column) =>
  row.keys[column]
    ? `${row.keys[column]}\n${table.columns[column].statistic}`
    : `${table.id}\n${row.name}\n${table.columns[column].title}`;

/** @typedef {{table: Table, row: Row, column: number, cell: Cell}} Spot */

/** The cells of the main columns, each metric's where it is first shown. */
const spotsOf = remembered((/** @type {Subject} */ subject) => {
  /** @type {Map<string, Spot>} */
  const spots = new Map();
  for (const table of [...listsOf(subject.run).filter((each) => each.style === "system"), ...tablesOf(subject)]) {
    for (const row of table.rows) {
      table.columns.forEach(({ main }, column) => {
        const cell = table.cells[column]?.[row.index];
        const identity = main && identityOf(table, row, column);
        if (cell && identity && !spots.has(identity)) spots.set(identity, { table, row, column, cell });
      });
    }
  }
  return spots;
});

/** @type {(subject: Subject, table: Table, row: Row, column: number) => Spot | undefined} */
export const sameSpot = (subject, table, row, column) => spotsOf(subject).get(identityOf(table, row, column));

/** @type {(baseline: Subject, table: Table, row: Row, column: number) => Change | undefined} */
export function changeIn(baseline, table, row, column) {
  const better = /** @type {Record<string, string>} */ (data.shared[baseline.run.better]);
  const key = withoutChannel(row.keys[column]);
  return changeBetween(
    sameSpot(baseline, table, row, column)?.cell,
    table.cells[column]?.[row.index],
    Object.hasOwn(better, key) ? better[key] : undefined,
  );
}

/**
 * The averages that differ, the largest percentage first, and those that only one side has.
 * @param {Subject} baseline
 * @param {Subject} subject
 */
export function compareAverages(baseline, subject) {
  const averages = (/** @type {Subject} */ side) =>
    [...spotsOf(side).values()].filter(
      ({ table, column, cell }) => table.style !== "system" && table.columns[column].average && cell.value !== null,
    );
  /** @type {(Spot & Change & {after: Cell})[]} */
  const changes = [];
  /** @type {(Spot & {why: string})[]} */
  const lost = [];
  let compared = 0;
  for (const spot of averages(baseline)) {
    const after = sameSpot(subject, spot.table, spot.row, spot.column);
    const change = after && changeIn(baseline, after.table, after.row, after.column);
    if (!change) lost.push({ ...spot, why: after?.cell.remark.text ?? "not in this run's report" });
    if (change) ++compared;
    if (change && change.verdict !== "same") changes.push({ ...spot, ...change, after: after.cell });
  }
  changes.sort((a, b) => Math.abs(b.percent ?? 0) - Math.abs(a.percent ?? 0));
  return { changes, lost, compared, gained: averages(subject).length - compared };
}
