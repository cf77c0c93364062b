// What a metric means, and how it is worked out.

import { data, remembered, textAt } from "./data.js";
import { make } from "./elements.js";
import { withoutChannel } from "./runs.js";

/** @import { Definition, Index } from "./data.js" */
/** @import { Row, Run, Table } from "./runs.js" */

const definitionsOf = remembered((/** @type {Run} */ run) =>
  /** @type {Index[]} */ (data.shared[run.definitions]).map((index) => {
    const { row, description, terms } = /** @type {Definition} */ (data.shared[index]);
    return {
      row,
      description: textAt(description),
      terms: terms.map((term) => /** @type {string[]} */ (data.shared[term])),
    };
  }),
);

/** @param {string[][]} terms */
const formulas = (terms) =>
  terms
    .filter(([, formula]) => formula)
    .map(([name, formula]) => make("code", "formula", make("b", "", name), ` = ${formula}`));

/** @type {(run: Run, key: string, description?: string) => HTMLElement} */
export function aboutKey(run, key, description = "") {
  const found = definitionsOf(run).find(({ terms }) => withoutChannel(terms[0][0]) === withoutChannel(key));
  return make(
    "div",
    "",
    make("p", "", found?.description || description),
    make("p", "", "Key: ", make("code", "", key)),
    formulas(found?.terms ?? []),
  );
}

/** @type {(run: Run, table: Table, row: Row) => HTMLElement[]} */
export function aboutRow(run, table, row) {
  const keys = [...new Set(row.keys)].filter(Boolean);
  if (keys.length) return keys.map((key) => aboutKey(run, key, row.description));
  // The cells of AMD's panel files have formulas instead of keys, and the first channel's stand for all.
  const { id } = table.per_channel ? table.rows[0] : row;
  return [
    make("p", "", row.description || "The panel file gives no description."),
    ...definitionsOf(run)
      .filter((each) => each.row === id)
      .flatMap(({ terms }) => formulas(terms)),
  ];
}
