// What the page opens on: every kernel with its time, its bound and its best finding.

import { baselineOf, remember, setting, settingsFor } from "./address.js";
import { changeFields, changeMark } from "./cells.js";
import { changeBetween } from "./compare.js";
import { aside, bar, card, fill, link, linkTo, make } from "./elements.js";
import { findingsOf, groupWords, ownKernel, subjectsOf } from "./runs.js";
import { tableOf } from "./table.js";
import { duration, integer, percentText } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { Finding, Kernel, Run } from "./runs.js" */
/** @import { Field } from "./table.js" */

/** @type {(kernel: Kernel, finding: Finding, text?: string) => HTMLElement} */
export const evidenceLink = (kernel, finding, text = finding.title) =>
  link({ ...settingsFor(kernel), finding: finding.rule }, text);

/** @param {number | null} gain */
export const gainText = (gain) => (gain === null ? "" : `${integer(gain)}%`);

/** @param {Kernel} kernel */
const bestFinding = (kernel) => findingsOf(kernel).find((finding) => finding.kind !== "doubt");

/** @param {Kernel} kernel */
function findingLines(kernel) {
  const doubt = findingsOf(kernel).find((finding) => finding.kind === "doubt");
  const best = bestFinding(kernel);
  return [
    doubt && make("div", "doubt", "Doubt: ", evidenceLink(kernel, doubt)),
    best && make("div", "", evidenceLink(kernel, best)),
  ];
}

/** @type {(view: View) => Field<Kernel>[]} */
function baselineFields(view) {
  const before = (/** @type {Kernel} */ kernel) => ownKernel(baselineOf(view, kernel));
  const change = (/** @type {Kernel} */ kernel) => changeBetween(before(kernel)?.mean, kernel.mean, "lower");
  const [percent, verdict] = changeFields(change);
  return [
    {
      title: "Baseline",
      copyTitle: "Baseline mean (ns)",
      look: "number optional",
      value: (kernel) => before(kernel)?.mean.value,
      show: (kernel) => (before(kernel) ? duration(before(kernel)?.mean.value ?? null) : ""),
    },
    {
      ...percent,
      sort: "change",
      show: (kernel) => {
        if (before(kernel) === kernel) return make("span", "faint", "baseline");
        return before(kernel) ? changeMark(change(kernel)) : make("span", "caution", "new");
      },
    },
    verdict,
  ];
}

/** @type {(view: View, kernels: Kernel[]) => HTMLElement} */
function kernelTable(view, items) {
  const { kernels } = subjectsOf(view.run);
  const hasBounds = kernels.some(({ stored }) => stored.bound);
  const hasFindings = kernels.some(({ stored }) => stored.findings?.length);
  const isCompared = view.fixedBaseline ? ownKernel(view.fixedBaseline) : view.baseRun && view.baseRun !== view.run;
  return tableOf({
    id: "kernels",
    label: "Kernels",
    items,
    most: 25,
    order: "-time",
    fields: [
      { title: "#", copyTitle: "Id", look: "number faint", sort: "id", value: ({ id }) => id },
      {
        title: "Kernel",
        look: "name long",
        sort: "name",
        value: ({ name }) => name,
        show: (kernel) => [
          linkTo(kernel, kernel.label.replace(/^\S+ /, "")),
          make(
            "div",
            "narrow",
            hasBounds && make("div", "faint", `Bound: ${kernel.stored.verdict}`),
            findingLines(kernel),
          ),
        ],
      },
      {
        title: "Launches",
        look: "number optional",
        sort: "launches",
        value: ({ dispatches }) => dispatches,
        show: ({ dispatches }) => integer(dispatches),
      },
      {
        title: "Time",
        copyTitle: "Time (ns)",
        look: `number ${isCompared ? "optional" : ""}`,
        sort: "time",
        value: ({ total }) => total.value,
        show: ({ total }) => duration(total.value),
      },
      {
        title: "Share",
        copyTitle: "Share (%)",
        look: "number",
        sort: "share",
        value: ({ share }) => share.value,
        show: ({ share }) => percentText(share.value),
      },
      { title: "", look: "gauge optional", show: ({ share }) => bar(share.value) },
      {
        title: "Mean",
        copyTitle: "Mean (ns)",
        look: "number optional",
        sort: "mean",
        value: ({ mean }) => mean.value,
        show: ({ mean }) => duration(mean.value),
      },
      ...(isCompared ? baselineFields(view) : []),
      hasBounds && { title: "Bound", look: "optional", sort: "bound", value: ({ stored }) => stored.verdict },
      hasFindings && {
        title: "Best finding",
        look: "optional",
        sort: "finding",
        value: (kernel) => bestFinding(kernel)?.title,
        show: findingLines,
      },
      hasFindings && {
        title: "Gain",
        copyTitle: "Gain (%)",
        look: "number optional",
        sort: "gain",
        value: (kernel) => bestFinding(kernel)?.gain,
        show: (kernel) => gainText(bestFinding(kernel)?.gain ?? null),
      },
    ],
  });
}

/** @param {View} view */
export function kernelList(view) {
  const { kernels } = subjectsOf(view.run);
  if (!kernels.length) return undefined;
  const list = make("div", "");
  const update = () => {
    const words = setting("name").toLowerCase().split(/\s+/);
    const found = kernels.filter(({ id, name }) =>
      words.every((word) => `#${id} ${name}`.toLowerCase().includes(word)),
    );
    fill(list, found.length ? kernelTable(view, found) : aside("No kernel's name matches."));
  };
  const input = make("input", {
    id: "kernel-search",
    type: "search",
    value: setting("name"),
    ariaLabel: "Search kernels",
    placeholder: "Search kernels",
    oninput: () => {
      remember({ name: input.value });
      update();
    },
  });
  update();
  const untimed = kernels.find(({ total }) => total.value === null);
  return card(
    "kernels",
    "Kernels",
    (kernels.length > 25 || input.value) && input,
    list,
    untimed && aside(`n/a: ${untimed.total.remark.text}.`),
    aside("A share is of the whole profile's time. ", make("code", "", "-k"), " takes the number under #."),
  );
}

/**
 * For a page by dispatch, GPU, node, grid or operator.
 * @param {Run} run
 */
export function groupList(run) {
  const { groups } = subjectsOf(run);
  const [one, many] = groupWords[run.by];
  return (
    groups.length > 0 &&
    card(
      "groups",
      many,
      tableOf({
        id: "groups",
        label: many,
        items: groups,
        most: 10,
        fields: [
          { title: one, look: "name long", value: ({ name }) => name, show: (group) => linkTo(group) },
          groups.some(({ kernel }) => kernel) && {
            title: "Kernel",
            look: "long",
            value: ({ kernel }) => kernel?.name,
            show: ({ kernel }) => kernel && linkTo(kernel),
          },
          { title: "Launches", look: "number", value: ({ dispatches }) => dispatches },
        ],
      }),
      run.sorted_by && aside("Sorted by ", make("code", "", run.sorted_by), "."),
    )
  );
}
