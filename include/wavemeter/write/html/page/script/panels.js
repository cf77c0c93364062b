// The section with all the tables, by panel, and its search.

import { remember, setting } from "./address.js";
import { isAnnotation } from "./annotations.js";
import { remembered } from "./data.js";
import { aside, button, card, fill, fold, make, prose } from "./elements.js";
import { commandHint, metricTable } from "./metric_table.js";
import { groupWords, isAvailable, isWhole, listsOf, subjectsOf, tablesOf } from "./runs.js";
import { counted, integer } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { Row, Table } from "./runs.js" */

/** @param {View} view */
function allTables({ run, subject }) {
  // A kernel's view keeps its own rows of the lists.
  const lists = listsOf(run).map((table) =>
    isWhole(subject) || table.style === "system"
      ? table
      : { ...table, rows: subject.place[0] === "g" ? [] : table.rows.filter(({ name }) => name === subject.name) },
  );
  const numbers = (/** @type {Table} */ { id }) => id.split(".").map(Number);
  return [...lists, ...tablesOf(subject)]
    .filter((table) => table.rows.length && !isAnnotation(table))
    .sort((a, b) => numbers(a)[0] - numbers(b)[0] || numbers(a)[1] - numbers(b)[1]);
}

/** @type {(view: View, tables: Table[]) => HTMLElement[]} */
function panelFolds(view, tables) {
  const panels = [...new Set(tables.map((table) => table.panel_id))].map((id) =>
    tables.filter((table) => table.panel_id === id),
  );
  const filled = panels.filter((own) => own.some((table) => table.rows.some((row) => isAvailable(table, row))));
  /** @type {(own: Table[], open: boolean) => HTMLElement} */
  const panel = (own, open) => {
    const [{ panel_id: id, panel_title: title }] = own;
    const element = fold(
      id,
      `${id}. ${title}`,
      () => own.map((table) => metricTable(view, table, table.rows, false)),
      open,
    );
    element.className = "panel";
    return element;
  };
  const empty = panels.filter((own) => !filled.includes(own));
  const shown = filled.map((own) => panel(own, view.run.blocks.length > 0 && filled.length <= 2));
  return empty.length
    ? [
        ...shown,
        fold("empty", `${counted(empty.length, "panel")} without any value`, () =>
          empty.map((own) => panel(own, false)),
        ),
      ]
    : shown;
}

const searchText = remembered((/** @type {Row} */ row) =>
  `${row.id} ${row.name} ${row.keys.join(" ")} ${row.description}`.toLowerCase(),
);

/** @type {(view: View, tables: Table[], update: () => void) => import("./elements.js").Content} */
function searchResults(view, tables, update) {
  const words = setting("q").toLowerCase().trim().split(/\s+/);
  const found = tables
    .map((table) => {
      // In a table by channel, the metrics are the columns.
      const titles = [table.title, ...(table.per_channel ? table.columns.map(({ title }) => title) : [])]
        .join(" ")
        .toLowerCase();
      const others = words.filter((word) => !titles.includes(word));
      return { table, rows: table.rows.filter((row) => others.every((word) => searchText(row).includes(word))) };
    })
    .filter(({ rows }) => rows.length);
  if (!found.length) return aside("No metric on this page matches.");
  // A short word matches most rows, and drawing them all would hold up the typing.
  let room = Number(setting("rows.search")) || 80;
  const shown = found.filter(({ table, rows }) => {
    const fits = room > 0;
    room -= table.per_channel ? 8 : Math.min(rows.length, 40);
    return fits;
  });
  const showAll = () => {
    remember({ "rows.search": "100000" });
    update();
  };
  return [
    shown.map(({ table, rows }) => metricTable(view, table, rows, true)),
    shown.length < found.length &&
      aside(`The first ${shown.length} of ${found.length} tables that match. `, button("Show all", showAll)),
  ];
}

/**
 * Why a kernel has no tables of its own.
 * @param {View} view
 */
export function withoutPanels(view) {
  const { run } = view;
  const why =
    run.by === "kernel"
      ? `To keep the page small, only ${integer(run.groups.length)} of ${integer(run.group_count)} kernels have their panels on it`
      : `The panels of this page are by ${groupWords[run.by][0].toLowerCase()}, not by kernel`;
  return make("p", "lacking", prose(`${why}. ${commandHint(view)}`));
}

/** @param {View} view */
export function allMetrics(view) {
  const { run, subject } = view;
  const tables = allTables(view);
  const results = make("div", { id: "tables" });
  const update = () => {
    fill(results, setting("q").trim() ? searchResults(view, tables, update) : panelFolds(view, tables));
  };
  const input = make("input", {
    id: "search",
    type: "search",
    value: setting("q"),
    ariaLabel: "Search metrics",
    placeholder: "Search names, keys and descriptions",
    oninput: () => {
      remember({ q: input.value, "rows.search": undefined });
      update();
    },
  });
  update();
  const mixed = isWhole(subject) ? subjectsOf(run).kernels.length : 1;
  return card(
    "metrics",
    "All metrics",
    input,
    !subject.packed && withoutPanels(view),
    aside(
      mixed > 1 && `These values mix ${integer(mixed)} kernels. `,
      `Averages are ${run.average}. `,
      "Press a metric's name for its meaning, formula and key. ",
      run.blocks.length > 0 && prose(`The page holds only what \`-b ${run.blocks.join(" ")}\` selects.`),
    ),
    results,
  );
}
