// One table of the report, beside the baseline's values.

import { changeFields, footnotes, valueOf } from "./cells.js";
import { changeIn, sameSpot } from "./compare.js";
import { aboutRow } from "./definition.js";
import { aside, bar, draw, fold, linkTo, make, prose } from "./elements.js";
import { isAvailable, subjectsOf, withoutChannel } from "./runs.js";
import { tableOf } from "./table.js";
import { compact, counted, figure, fixed } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { Content } from "./elements.js" */
/** @import { Cell } from "./packed.js" */
/** @import { Row, Run, Table } from "./runs.js" */
/** @import { Field } from "./table.js" */

/** @param {Table} table */
const holdsMetrics = ({ style }) => ["plain", "bars", "memory_chart"].includes(style);

/** @type {(table: Table, row: Row, column: number) => Cell | undefined} */
export const cellAt = (table, row, column) => table.cells[column]?.[row.index];

/**
 * A text, and the peak of a metric that has none, are not missing values.
 * @type {(table: Table, row: Row, column: number) => boolean}
 */
function isBlank(table, row, column) {
  const { peak, of_peak: ofPeak } = table.columns[column];
  const { missing, unavailable } = cellAt(table, row, column)?.remark ?? {};
  return Boolean(row.texts[column] || ((peak || ofPeak) && missing && !unavailable));
}

/** @type {(table: Table, row: Row, column: number) => Content} */
function shownCell(table, row, column) {
  if (isBlank(table, row, column)) return row.texts[column];
  return valueOf(cellAt(table, row, column), holdsMetrics(table) || table.columns[column].unit ? fixed : figure);
}

/** @type {(table: Table, column: number) => Field<Row>} */
export function valueField(table, column) {
  const { title, unit, main } = table.columns[column];
  return {
    title: unit && !(unit === "%" && title.startsWith("Pct")) ? `${title} (${unit})` : title,
    look: `number ${main || !holdsMetrics(table) ? "" : "second"} ${table.style === "system" ? "long" : ""}`,
    value: (row) => row.texts[column] || cellAt(table, row, column)?.value,
    show: (row) => shownCell(table, row, column),
  };
}

/**
 * The baseline's value and the change, if the column is one that is compared.
 * @type {(view: View, table: Table, column: number) => Field<Row>[]}
 */
export function comparedFields({ baseline, run }, table, column) {
  const isCompared = table.style === "system" ? baseline?.run !== run : holdsMetrics(table) && baseline?.packed;
  if (!baseline || !isCompared || !table.columns[column].main) return [];
  const of = table.columns.filter(({ main }) => main).length > 1 ? `${table.columns[column].title} ` : "";
  const before = (/** @type {Row} */ row) => sameSpot(baseline, table, row, column);
  return [
    {
      title: "Baseline",
      copyTitle: `${of}Baseline`,
      look: `number faint ${table.style === "system" ? "long" : ""}`,
      value: (row) => before(row)?.row.texts[column] || before(row)?.cell.value,
      show: (row) => {
        const spot = before(row);
        return spot ? shownCell(spot.table, spot.row, spot.column) : valueOf(undefined);
      },
    },
    ...changeFields((/** @type {Row} */ row) => changeIn(baseline, table, row, column), of),
  ];
}

/** @type {(run: Run, table: Table) => import("./table.js").Listing<Row>["about"]} */
export const aboutRows = (run, table) => ({
  id: (row) => String(row.index),
  content: (row) => aboutRow(run, table, row),
});

/** @type {(view: View, table: Table, rows: Row[], columns: number[]) => HTMLElement[]} */
export const notesOn = ({ baseline }, table, rows, columns) =>
  footnotes(
    rows.flatMap((row) =>
      columns.flatMap((column) => {
        if (isBlank(table, row, column)) return [];
        const name = holdsMetrics(table) ? row.name : row.id;
        const cell = cellAt(table, row, column);
        const before =
          baseline?.packed &&
          holdsMetrics(table) &&
          table.columns[column].main &&
          sameSpot(baseline, table, row, column)?.cell;
        const sides =
          before && before.remark.text !== cell?.remark.text
            ? [
                [name, cell],
                [`the baseline's ${name}`, before],
              ]
            : [[name, cell]];
        return /** @type {[string, Cell | undefined][]} */ (sides);
      }),
    ),
  );

/** @type {(run: Run, table: Table) => Field<Row>} */
export function nameField(run, table) {
  if (holdsMetrics(table) || table.style === "system")
    return {
      title: table.per_channel ? "Channel" : holdsMetrics(table) ? "Metric" : "Field",
      look: "name",
      value: ({ name }) => name,
    };
  const kernels = new Map(subjectsOf(run).kernels.map((kernel) => [kernel.name, kernel]));
  return {
    title: "Kernel",
    look: "name long roomy",
    value: ({ name }) => name,
    show: ({ name }) => {
      const kernel = kernels.get(name);
      return kernel ? linkTo(kernel) : name;
    },
  };
}

/** @type {(view: View, table: Table, rows: Row[], heading?: Content) => Content} */
function valueTable(view, table, rows, heading) {
  const columns = [...table.columns.keys()].filter((column) => table.cells[column]);
  const gauge = table.style === "bars" ? 0 : table.columns.findIndex((column) => column.of_peak);
  return [
    tableOf({
      id: table.id,
      label: `${table.id} ${table.title}`,
      heading,
      items: rows,
      most: holdsMetrics(table) || table.style === "system" ? 128 : 30,
      about: holdsMetrics(table) ? aboutRows(view.run, table) : undefined,
      fields: [
        { title: "Id", look: "faint optional id", value: ({ id }) => id },
        nameField(view.run, table),
        holdsMetrics(table) && { title: "Key", copyOnly: true, value: ({ keys }) => [...new Set(keys)].join(" ") },
        rows.some(({ unit }) => unit) && { title: "Unit", look: "faint unit", value: ({ unit }) => unit },
        ...columns.flatMap((column) => [valueField(table, column), ...comparedFields(view, table, column)]),
        gauge >= 0 && {
          title: "",
          look: "gauge optional",
          show: (row) => (table.columns[gauge].unit || row.unit) === "%" && bar(cellAt(table, row, gauge)?.value),
        },
      ],
    }),
    notesOn(view, table, rows, columns),
  ];
}

/**
 * A column of channels at a glance, as one outline from zero.
 * @type {(table: Table, column: number) => Content}
 */
function channelStrip(table, column) {
  const values = table.rows.map((row) => cellAt(table, row, column)?.value ?? null);
  const known = values.filter((value) => value !== null);
  const most = Math.max(...known);
  const { title, unit } = table.columns[column];
  const range = known.length
    ? `${[...new Set([Math.min(...known), most].map(compact))].join(" to ")} ${unit || table.rows[0].unit}`
    : "n/a";
  const outline = values.map((value, i) =>
    value === null ? "" : `M${i} 1h0.8v${-Math.max(0, value / most).toFixed(3)}h-0.8z`,
  );
  return make(
    "div",
    "strip",
    make("span", "", title),
    most > 0
      ? draw(
          "svg",
          {
            viewBox: `0 0 ${values.length} 1`,
            preserveAspectRatio: "none",
            role: "img",
            "aria-label": `${title} by channel`,
          },
          draw("path", { d: outline.join("") }),
        )
      : make("span", ""),
    make("span", "faint", range),
  );
}

/** @type {(view: View, table: Table, rows: Row[], heading: Content) => Content} */
function channelTable(view, table, rows, heading) {
  const leftOut = table.columns.filter((_, column) => !table.cells[column]).map(({ title }) => title);
  return [
    make("div", "heading", heading),
    ...table.columns.flatMap(({ main }, column) => (main ? channelStrip(table, column) : [])),
    fold(`channels.${table.id}`, `The values of ${counted(rows.length, "channel")}`, () =>
      [
        valueTable(view, table, rows),
        leftOut.length > 0 &&
          aside(
            prose(`To keep the page small, ${leftOut.join(", ")} are left out here. ${commandHint(view, table.id)}`),
          ),
      ].flat(),
    ),
  ];
}

/** @type {(view: View, block?: string) => string} */
export function commandHint({ run, subject }, block) {
  const selection = subject.place[0] === "g" ? `--by ${run.by}` : `-k ${subject.place}`;
  return `\`wavemeter analyze ${selection}${block ? ` -b ${block}` : ""}\` on the profile shows them.`;
}

/** @type {(run: Run, table: Table, rows: Row[], heading?: Content) => Content} */
function lackingTable(run, table, rows, heading) {
  const remark = (/** @type {Row} */ row) => table.cells.find(Boolean)?.[row.index].remark;
  const command = (/** @type {Row} */ row) => {
    const block = table.per_channel || !holdsMetrics(table) ? table.id : withoutChannel(row.keys[0]) || row.id;
    return remark(row)?.collectable && run.arch ? `wavemeter plan --arch ${run.arch} -b ${block}` : "";
  };
  return tableOf({
    id: `lacking.${table.id}`,
    label: `${table.id} without a value`,
    heading,
    items: rows,
    most: holdsMetrics(table) && !table.per_channel ? 60 : 2,
    about: holdsMetrics(table) ? aboutRows(run, table) : undefined,
    fields: [
      { title: "Id", look: "faint optional id", value: ({ id }) => id },
      nameField(run, table),
      {
        title: "Why it has no value",
        look: "long",
        value: (row) => remark(row)?.text,
        show: (row) => [remark(row)?.text, command(row) && make("code", "narrow", command(row))],
      },
      rows.some(command) && {
        title: "How to collect it",
        look: "optional",
        value: command,
        show: (row) => command(row) && make("code", "", command(row)),
      },
    ],
  });
}

/**
 * @param {View} view
 * @param {Table} table
 * @param {Row[]} rows
 * @param {boolean} sought Whether a search found them, in which case nothing is folded away that has no value.
 */
export function metricTable(view, table, rows, sought) {
  const heading = make("h3", "", `${table.id} ${table.title}`);
  const wasThere = (/** @type {Row} */ row) =>
    view.baseline &&
    holdsMetrics(table) &&
    table.columns.some(
      ({ main }, column) =>
        main && typeof sameSpot(view.baseline ?? view.subject, table, row, column)?.cell.value === "number",
    );
  const shown = new Set(rows.filter((row) => isAvailable(table, row) || (!sought && wasThere(row))));
  const lacking = rows.filter((row) => !shown.has(row));
  const drawn = table.per_channel && shown.size > 8 ? channelTable : valueTable;
  const block = make(
    "div",
    "metrics",
    shown.size > 0 && drawn(view, table, [...shown], heading),
    lacking.length > 0 &&
      (sought
        ? lackingTable(view.run, table, lacking, !shown.size && heading)
        : fold(
            `lacking.${table.id}`,
            `${shown.size ? "" : `${table.id} ${table.title}: `}${counted(lacking.length, "row")} without a value`,
            () => lackingTable(view.run, table, lacking),
          )),
  );
  block.dataset.id = table.id;
  return block;
}
