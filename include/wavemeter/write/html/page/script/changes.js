// How the subject differs from its baseline, and what could not be compared.

import { changeFields, changeMark, valueOf } from "./cells.js";
import { changeBetween, compareAverages, counterpart } from "./compare.js";
import { aboutKey, aboutRow } from "./definition.js";
import { aside, card, fold, linkTo, make, prose } from "./elements.js";
import { unpackList } from "./packed.js";
import { groupWords, isWhole, ownKernel, runs, subjectsOf } from "./runs.js";
import { tableOf } from "./table.js";
import { compact, counted, duration, integer, runLabel, subjectLabel, telling } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { Spot } from "./compare.js" */
/** @import { Content } from "./elements.js" */
/** @import { Kernel, Run, Subject } from "./runs.js" */

const pairingHint = "To compare kernels of different names, pick one as the baseline above, or give `--pair OLD NEW`.";

/** @param {Run} run */
const runWords = (run) => runLabel(run).toLowerCase();

/** @type {(run: Run, other: Run) => Content} */
function unmatchedLine(run, other) {
  const alone = subjectsOf(run).kernels.filter((kernel) => !counterpart(kernel, other));
  const links = (/** @type {Kernel[]} */ some) => some.flatMap((kernel, i) => [i > 0 && ", ", linkTo(kernel)]);
  return (
    alone.length > 0 &&
    make(
      "div",
      "lacking",
      `Not compared, since ${runWords(other)} has no kernel of that name: `,
      links(alone.slice(0, 5)),
      alone.length > 5 && fold(`alone.${run.index}`, `${integer(alone.length - 5)} more`, () => links(alone.slice(5))),
    )
  );
}

/** @type {(baseline: Subject, subject: Subject) => Content} */
function unmatchedKernels(baseline, subject) {
  if (!isWhole(baseline) || !isWhole(subject)) return undefined;
  const lines = [unmatchedLine(baseline.run, subject.run), unmatchedLine(subject.run, baseline.run)];
  if (lines.some(Boolean) && baseline.kernel && subject.kernel)
    return make(
      "p",
      "lacking",
      "Each run has one kernel, so the two are compared although their names differ: ",
      linkTo(baseline.kernel),
      " → ",
      linkTo(subject.kernel),
    );
  return (
    lines.some(Boolean) && [
      ...lines.flat(),
      make("p", "lacking", "So the averages below are not of the same kernels in both runs. ", prose(pairingHint)),
    ]
  );
}

/** @type {(baseline: Subject, subject: Subject) => Content} */
function timeChange(baseline, subject) {
  const [before, after] = [ownKernel(baseline), ownKernel(subject)];
  if (!before || !after) return undefined;
  // The library explains a change only from the same kernel in the first run.
  const items = ((before === counterpart(after, runs[0]) && after.stored.causes) || []).map((cause) => ({
    ...cause,
    cells: unpackList(cause.values),
  }));
  return [
    make(
      "p",
      "lead",
      `Mean time per launch: ${duration(before.mean.value)} → ${duration(after.mean.value)} `,
      changeMark(changeBetween(before.mean, after.mean, "lower")),
    ),
    before.dispatches !== after.dispatches &&
      make("p", "", `Launches: ${integer(before.dispatches)} → ${integer(after.dispatches)}`),
    items.length > 0 &&
      tableOf({
        id: "causes",
        label: "What explains it",
        heading: make("h3", "", "What explains it"),
        items,
        about: { id: ({ key }) => key, content: ({ key }) => aboutKey(after.run, key) },
        fields: [
          { title: "Metric", look: "name long", value: ({ key }) => key },
          ...["Baseline", "Value"].map(
            (title, side) =>
              /** @type {import("./table.js").Field<(typeof items)[0]>} */ ({
                title,
                look: "number",
                value: ({ cells }) => cells[side].value,
                show: ({ cells }) => valueOf(cells[side], compact),
              }),
          ),
          changeFields((/** @type {(typeof items)[0]} */ { cells }) => changeBetween(cells[0], cells[1]))[0],
          { title: "Unit", look: "faint optional", value: ({ unit }) => unit },
        ],
      }),
  ];
}

/** @param {Spot} spot */
const spotName = ({ table, row, column }) =>
  row.keys[column] || (table.per_channel ? `${table.columns[column].title}, channel ${row.name}` : row.name);

/** @type {(baseline: Subject, subject: Subject) => Content} */
function averageChanges(baseline, subject) {
  const without = [subject, baseline].find(({ packed }) => !packed);
  if (without)
    return make("p", "lacking", `No metric was compared, since the page has no panels for ${subjectLabel(without)}.`);
  const { changes, lost, compared, gained } = compareAverages(baseline, subject);
  // Single channels and noise would crowd out all else.
  const rank = (/** @type {(typeof changes)[0]} */ { table, verdict }) =>
    verdict === "noise" ? 2 : Number(table.per_channel);
  const items = changes.sort((a, b) => rank(a) - rank(b));
  const noise = changes.filter(({ verdict }) => verdict === "noise").length;
  return [
    !compared && make("p", "lacking", "No metric was compared, since none has an average on both sides."),
    compared > 0 &&
      !items.length &&
      make("p", "", `None of the ${counted(compared, "average")} that both have differs.`),
    items.length > 0 && [
      tableOf({
        id: "changes",
        label: "Largest changes",
        heading: make("h3", "", "Largest changes"),
        items,
        most: 8,
        about: {
          id: ({ row, column }) => `${row.id}.${column}`,
          content: ({ table, row }) => aboutRow(baseline.run, table, row),
        },
        fields: [
          { title: "Id", look: "faint optional", value: ({ row }) => row.id },
          { title: "Metric", look: "name long", value: spotName },
          {
            title: "Baseline",
            look: "number optional",
            value: ({ cell }) => cell.value,
            show: ({ cell }) => valueOf(cell, telling),
          },
          {
            title: "Value",
            look: "number optional",
            value: ({ after }) => after.value,
            show: ({ after }) => valueOf(after, telling),
          },
          ...changeFields((/** @type {(typeof items)[0]} */ change) => change),
          {
            title: "Unit",
            look: "faint optional",
            value: ({ table, row, column }) => table.columns[column].unit || row.unit,
          },
        ],
      }),
      aside(
        `${integer(items.length)} of ${integer(compared)} averages differ${noise ? `, ${integer(noise)} of them only by noise` : ""}. `,
        "Noise is a change within the spread of one kernel's launches. A change without a word is of a metric that is not better either way.",
      ),
    ],
    lost.length > 0 &&
      fold("lost", `Not compared: ${counted(lost.length, "average")} that only the baseline has`, () =>
        tableOf({
          id: "lost",
          label: "Not compared",
          items: lost,
          most: 20,
          fields: [
            { title: "Metric", look: "name long", value: spotName },
            { title: "Why it has no value here", value: ({ why }) => why },
          ],
        }),
      ),
    gained > 0 && aside(`Not compared: ${counted(gained, "average")} that the baseline lacks.`),
  ];
}

/** @param {View} view */
export function comparison({ run, subject, baseRun, baseline, fixedBaseline }) {
  if (!baseRun) return undefined;
  if (!baseline && (fixedBaseline || baseRun === run))
    return card(
      "changes",
      "Baseline",
      make("p", "", "This is the baseline. Pick another kernel or run to compare with it."),
    );
  if (!baseline) {
    const kind = ownKernel(subject) ? "kernel" : groupWords[run.by][0].toLowerCase();
    const isCut = kind !== "kernel" && baseRun.group_count > baseRun.groups.length;
    return card(
      "changes",
      "Not compared",
      make(
        "p",
        "lacking",
        `${runLabel(baseRun)} has no ${kind} of this name${isCut ? " on this page" : ""}. `,
        prose(pairingHint),
      ),
    );
  }
  return card(
    "changes",
    [
      "Against ",
      make("span", "long", isWhole(baseline) && runs.length > 1 ? runWords(baseRun) : subjectLabel(baseline)),
    ],
    baseRun !== run && aside(`${baseRun.name}: ${baseRun.summary}`),
    unmatchedKernels(baseline, subject),
    timeChange(baseline, subject),
    averageChanges(baseline, subject),
  );
}
