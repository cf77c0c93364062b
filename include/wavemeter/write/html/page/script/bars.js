// The charts that are bars: speed of light, the instruction mix, and the sheets of the advice.

import { footnotes, valueOf } from "./cells.js";
import { sameSpot } from "./compare.js";
import { data } from "./data.js";
import { aboutKey } from "./definition.js";
import { aside, bar, card, make } from "./elements.js";
import { aboutRows, cellAt, comparedFields, notesOn, valueField } from "./metric_table.js";
import { ownKernel, sheetsOf, tablesOf } from "./runs.js";
import { tableOf } from "./table.js";
import { compact, figure, fixed } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { Charts } from "./data.js" */
/** @import { Kernel, Row, Run, Table } from "./runs.js" */
/** @import { Field } from "./table.js" */

/** @param {Run} run */
export const chartsOf = (run) => /** @type {Charts} */ (data.shared[run.charts]);

/** @param {View} view */
const tickLegend = ({ baseline }) => baseline?.packed && aside("The upright mark on a bar is the baseline.");

/** @type {(view: View, table: Table, row: Row, column: number) => number | null | undefined} */
function baselineValue({ baseline }, table, row, column) {
  const main = baseline && sameSpot(baseline, table, row, 0);
  const same = main?.table.columns.findIndex(({ statistic }) => statistic === table.columns[column].statistic) ?? -1;
  return main && cellAt(main.table, main.row, same)?.value;
}

/** @param {View} view */
export function speedOfLight(view) {
  const table = tablesOf(view.subject).find(({ columns }) => columns.some((column) => column.of_peak));
  const share = table?.columns.findIndex((column) => column.of_peak) ?? 0;
  const percent = (/** @type {Row} */ row) => (table && cellAt(table, row, share)?.value) ?? null;
  const items = table?.rows.filter((row) => percent(row) !== null);
  if (!table || !items?.length) return undefined;
  return card(
    "speed-of-light",
    "Speed of light",
    tableOf({
      id: "speed-of-light",
      label: "Speed of light",
      items,
      about: aboutRows(view.run, table),
      fields: [
        { title: "Metric", look: "name", value: ({ name }) => name },
        { ...valueField(table, 0), look: "number optional" },
        { title: "Unit", look: "faint optional", value: ({ unit }) => unit, copyOnly: Boolean(view.baseline) },
        ...comparedFields(view, table, 0).slice(1),
        {
          title: "Of\xa0peak",
          copyTitle: "Pct of Peak",
          look: "number",
          value: percent,
          show: (row) => valueOf(cellAt(table, row, share), (value) => `${fixed(value)}%`),
        },
        { title: "", look: "gauge", show: (row) => bar(percent(row), baselineValue(view, table, row, share)) },
      ],
    }),
    notesOn(view, table, items, [0, share]),
    tickLegend(view),
  );
}

/** @param {View} view */
export function instructionMix(view) {
  const parts = tablesOf(view.subject)
    .filter(({ id }) => chartsOf(view.run).mix_tables.includes(id))
    .flatMap((table) => {
      const count = (/** @type {Row} */ row) => cellAt(table, row, 0)?.value ?? 0;
      const before = (/** @type {Row} */ row) => baselineValue(view, table, row, 0);
      const items = table.rows.filter((row) => count(row) || before(row));
      const largest = Math.max(...items.flatMap((row) => [count(row), before(row) ?? 0]));
      const uncounted = table.rows.filter((row) => !items.includes(row) && cellAt(table, row, 0)?.remark.collectable);
      return items.length
        ? [
            tableOf({
              id: `mix.${table.id}`,
              label: table.title,
              heading: make("h3", "", table.title),
              items,
              about: aboutRows(view.run, table),
              fields: [
                { title: "Kind", look: "name", value: ({ name }) => name },
                { ...valueField(table, 0), show: (row) => valueOf(cellAt(table, row, 0), compact) },
                ...comparedFields(view, table, 0).slice(1),
                {
                  title: "",
                  look: "gauge half",
                  show: (row) =>
                    bar((100 * count(row)) / largest, view.baseline && (100 * (before(row) ?? NaN)) / largest),
                },
              ],
            }),
            ...notesOn(view, table, items, [0]),
            uncounted.length > 0 && aside(`Not collected: ${uncounted.map(({ name }) => name).join(", ")}.`),
          ]
        : [];
    });
  const unit = tablesOf(view.subject).find(({ id }) => chartsOf(view.run).mix_tables.includes(id))?.rows[0].unit;
  return (
    parts.length > 0 &&
    card(
      "mix",
      "Instruction mix",
      parts,
      aside(`In ${unit}. Each chart has its own scale, and leaves out the kinds that did not occur.`),
      tickLegend(view),
    )
  );
}

/** @typedef {ReturnType<typeof sheetsOf>[0]} Sheet */

/** @type {(view: View, sheet: Sheet) => import("./elements.js").Content} */
function sheetTable({ run, baseline }, { key, title, columns, rows }) {
  /** @typedef {Sheet["rows"][0]} Line */
  const other = ownKernel(baseline);
  const before = (/** @type {Line} */ { name }) =>
    other &&
    sheetsOf(other)
      .find((sheet) => sheet.key === key)
      ?.rows.find((row) => row.name === name)?.cells[0];
  const isShare = rows.every(({ unit }) => unit === "%");
  const full = isShare ? 100 : Math.max(...rows.flatMap((row) => [row.cells[0].value ?? 0, before(row)?.value ?? 0]));
  const [first, ...others] = columns.map(
    (name, i) =>
      /** @type {Field<Line>} */ ({
        title: name,
        look: "number",
        value: ({ cells }) => cells[i].value,
        show: ({ cells, unit }) =>
          cells[i].value !== null &&
          [valueOf(cells[i], (value) => figure(value, unit)), i > 0 && i === columns.length - 1 && ` ${unit}`].flat(),
      }),
  );
  return [
    tableOf({
      id: key,
      label: title,
      items: rows,
      about: {
        id: ({ keys }) => keys[0],
        content: ({ keys }) => keys.filter(Boolean).map((each) => aboutKey(run, each)),
      },
      fields: [
        { title, look: "name untitled", value: ({ name }) => name },
        first,
        other && {
          title: "Baseline",
          look: "number faint",
          value: (row) => before(row)?.value,
          show: (row) => valueOf(before(row), (value) => figure(value, row.unit)),
        },
        {
          title: "",
          look: columns.length > 1 ? "gauge optional" : "gauge half",
          show: (row) =>
            bar(
              (100 * (row.cells[0].value ?? 0)) / (full || 1),
              other && (100 * (before(row)?.value ?? NaN)) / (full || 1),
            ),
        },
        ...others.filter((field) => rows.some((row) => field.value?.(row) !== null)),
      ],
    }),
    footnotes(rows.map(({ name, cells }) => [name, cells[0]])),
  ];
}

/**
 * A card for each group of keys. A sheet of one number, such as what limits the occupancy, concludes those before it.
 * @param {View} view
 * @param {Kernel} kernel
 */
export function adviceSheets(view, kernel) {
  const groupOf = (/** @type {Sheet} */ { key }) => key.split(".")[0];
  return [...new Set(sheetsOf(kernel).map(groupOf))].map((group) => {
    const [first, ...others] = sheetsOf(kernel).filter((sheet) => groupOf(sheet) === group);
    const isConclusion = (/** @type {Sheet} */ { columns, rows }) =>
      columns.length === 1 && rows.every(({ cells }) => cells[0].value === rows[0].cells[0].value);
    return card(
      `sheet-${group}`,
      first.title,
      others
        .filter(isConclusion)
        .map(({ title, rows }) =>
          make(
            "p",
            "lead",
            `${title}: `,
            make("b", "", rows.map(({ name }) => name).join(", ")),
            ` (${figure(rows[0].cells[0].value ?? 0)} ${rows[0].unit})`,
          ),
        ),
      ...[first, ...others.filter((sheet) => !isConclusion(sheet))].map((sheet) => sheetTable(view, sheet)),
    );
  });
}
