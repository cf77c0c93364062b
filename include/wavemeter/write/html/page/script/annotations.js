// The tree of operators, and where the samples of the program counter fell.

import { aside, bar, card, linkTo, make, prose } from "./elements.js";
import { cellAt, nameField, notesOn, valueField } from "./metric_table.js";
import { isWhole, listsOf, ownKernel, subjectsOf } from "./runs.js";
import { tableOf } from "./table.js";
import { integer } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { Row, Table } from "./runs.js" */
/** @import { Field } from "./table.js" */

/** @param {Table} table */
export const isAnnotation = ({ style }) => style === "operators" || style === "samples";

/** @type {(view: View, table: Table) => Field<Row>} */
function operatorField({ run }, table) {
  const depth = table.columns.findIndex((column) => column.depth);
  const groups = new Map(run.by === "operator" ? subjectsOf(run).groups.map((group) => [group.name, group]) : []);
  return {
    title: "Operator",
    look: "name long roomy",
    value: ({ name }) => name,
    show: (row) => {
      const group = groups.get(row.name);
      const name = make("div", { title: row.name }, group ? linkTo(group, row.texts[0]) : row.texts[0]);
      name.style.paddingLeft = `${Math.min(cellAt(table, row, depth)?.value ?? 0, 12)}em`;
      return name;
    },
  };
}

/** @type {(view: View, table: Table, rows: Row[]) => HTMLElement} */
function annotationTable(view, table, rows) {
  const isTree = table.style === "operators";
  const columns = [...table.columns.keys()].filter(
    (column) =>
      !table.columns[column].depth &&
      !(isTree && column === 0) &&
      rows.some((row) => row.texts[column] || typeof cellAt(table, row, column)?.value === "number"),
  );
  const numbers = columns.filter((column) => !table.columns[column].text);
  /** @type {(column: number) => Field<Row>[]} */
  const fieldsOf = (column) => {
    const { title, text, share } = table.columns[column];
    if (text) return [{ title, look: "long roomy", value: (row) => row.texts[column] }];
    /** @type {Field<Row>} */
    const gauge = { title: "", look: "gauge optional", show: (row) => bar(cellAt(table, row, column)?.value) };
    return [valueField(table, column), ...(share ? [gauge] : [])];
  };
  const hint = isTree ? "`--max-stat-num`" : "`--pc-sampling-rows` and `--max-stat-num`";
  return make(
    "div",
    "metrics",
    tableOf({
      id: table.id,
      label: `${table.id} ${table.title}`,
      heading: make("h3", "", `${table.id} ${table.title}`),
      items: rows,
      most: isTree ? 30 : 10,
      fields: [
        isTree ? operatorField(view, table) : isWhole(view.subject) && nameField(view.run, table),
        ...columns.flatMap(fieldsOf),
      ],
    }),
    notesOn(view, table, rows, numbers),
    isTree && aside("An operator's dispatches and times include those of the operators within it."),
    table.rows_left_out > 0 &&
      aside(prose(`The report leaves out ${integer(table.rows_left_out)} rows of this table; ${hint} can list them.`)),
  );
}

/** @param {View} view */
export function annotationCards(view) {
  const { run, subject } = view;
  /** @type {(style: string, title: string) => HTMLElement | false} */
  const cardOf = (style, title) => {
    const drawn = listsOf(run).flatMap((table) => {
      if (table.style !== style) return [];
      const rows = table.rows.filter(
        ({ name }) => isWhole(subject) || (style === "samples" && name === ownKernel(subject)?.name),
      );
      return rows.length ? [annotationTable(view, table, rows)] : [];
    });
    return drawn.length > 0 && card(style, title, drawn);
  };
  return [cardOf("operators", "Operators"), cardOf("samples", "Where the samples fell")];
}
