// Values, changes and their footnotes, as every table shows them.

import { aside, make } from "./elements.js";
import { counted, fixed, integer, signedPercent } from "./text.js";

/** @import { Change } from "./compare.js" */
/** @import { Content } from "./elements.js" */
/** @import { Cell } from "./packed.js" */
/** @import { Field } from "./table.js" */

/** @type {(cell: Cell | undefined, format?: (value: number) => string) => Content} */
export function valueOf(cell, format = fixed) {
  if (!cell || cell.value === null) return make("span", { className: "faint", title: cell?.remark.text ?? "" }, "n/a");
  if (!cell.remark.text) return format(cell.value);
  return make("span", { className: "noted", title: cell.remark.text }, format(cell.value));
}

/**
 * Its verdict is a word, so colour only adds to it.
 * @param {Change | undefined} change
 */
export function changeMark(change) {
  if (!change) return "";
  const { percent, verdict } = change;
  if (verdict === "same") return make("span", "faint", "same");
  const size = percent === null ? "from 0" : signedPercent(percent);
  return make("span", `change ${verdict}`, size, verdict !== "changed" && [" ", make("b", "", verdict)]);
}

/** @type {<Item>(changeOf: (item: Item) => Change | undefined, of?: string) => Field<Item>[]} */
export const changeFields = (changeOf, of = "") => [
  {
    title: "Change",
    copyTitle: `${of}Change (%)`,
    look: "number",
    value: (item) => changeOf(item)?.percent,
    show: (item) => changeMark(changeOf(item)),
  },
  { title: `${of}Verdict`, value: (item) => changeOf(item)?.verdict, copyOnly: true },
];

/**
 * A line for each reason and note, after the names that it applies to.
 * @param {[name: string, cell: Cell | undefined][]} named
 */
export function footnotes(named) {
  /** @type {Map<string, Set<string>>} */
  const names = new Map();
  let [least, most] = [Infinity, 0];
  for (const [name, cell] of named) {
    const { text = "", missing, launches } = cell?.remark ?? {};
    if (launches) [least, most] = [Math.min(least, launches), Math.max(most, launches)];
    const line = `${missing ? "n/a" : "*"}\n${text}`;
    if (text) names.set(line, (names.get(line) ?? new Set()).add(name));
  }
  const lines = [...names].map(([line, all]) => {
    const [mark, ...text] = line.split("\n");
    const some = [...all].slice(0, 6).join(", ") + (all.size > 6 ? ` and ${integer(all.size - 6)} more` : "");
    return aside(`${mark === "*" ? "*" : "n/a in"} ${some}: ${text.join(" ")}`);
  });
  if (most)
    lines.push(
      aside(
        `Multiplexed values rest on ${least < most ? `${integer(least)} to ` : ""}${counted(most, "launch", "launches")} each.`,
      ),
    );
  return lines;
}
