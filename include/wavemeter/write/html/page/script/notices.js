// What the reader must know besides the values: warnings first, and at the end what the page leaves out.

import { aside, card, fold, make, prose } from "./elements.js";
import { groupWords, listsOf, runs } from "./runs.js";
import { counted, integer, runLabel } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { Run } from "./runs.js" */

/** @param {Run[]} some */
const warningLines = (some) =>
  make(
    "ul",
    "",
    some.flatMap((run) =>
      run.warnings.map((warning) =>
        make("li", "", runs.length > 1 && make("b", "", `${runLabel(run)}: `), prose(warning)),
      ),
    ),
  );

/** @param {View} view */
export function warningsCard({ run, baseRun, unknown }) {
  const warned = runs.filter(({ warnings }) => warnings.length);
  const inView = warned.filter((each) => each === run || each === baseRun);
  const others = warned.filter((each) => !inView.includes(each));
  return (
    (warned.length > 0 || unknown.length > 0) &&
    card(
      "warnings",
      "Warnings",
      unknown.length > 0 && make("p", "", `The address has ${unknown.join(" and ")}, which this page does not hold.`),
      inView.length > 0 && warningLines(inView),
      others.length > 0 &&
        fold("warnings", `Those of ${counted(others.length, "other run")}`, () => warningLines(others)),
    )
  );
}

/** @param {Run} run */
function cutLists(run) {
  /** @type {Record<string, [number, string]>} */
  const all = { top_kernels: [run.kernels.length, "kernels"], dispatch_list: [run.dispatches, "dispatches"] };
  return listsOf(run).flatMap(({ id, style, rows }) =>
    all[style]?.[0] > rows.length
      ? [
          `Table ${id} has the first ${integer(rows.length)} of ${integer(all[style][0])} ${all[style][1]}; \`--max-stat-num\` lists more.`,
        ]
      : [],
  );
}

/**
 * @param {View} view
 * @param {string[]} undrawn The charts that there were not enough values for.
 */
export function leftOutCard({ run }, undrawn) {
  const groups = groupWords[run.by][1].toLowerCase();
  const hasChannels = run.channel_details[0] !== "" && run.details !== "";
  const lines = [
    ...run.omissions,
    ...cutLists(run),
    undrawn.length > 0 && `Not drawn, for want of values: ${undrawn.join(", ")}.`,
    run.group_count > run.groups.length &&
      `Only ${integer(run.groups.length)} of ${integer(run.group_count)} ${groups} have their own panels.`,
    hasChannels &&
      run.groups.length > run.channel_details.length &&
      `Past the first ${integer(run.channel_details.length)} ${groups}, ` +
        "the tables by channel have only their averages or medians, and their changes are not judged.",
  ].filter((line) => typeof line === "string");
  return (
    lines.length > 0 &&
    card(
      "left-out",
      "What is missing",
      lines.map((line) => aside(prose(line))),
    )
  );
}
