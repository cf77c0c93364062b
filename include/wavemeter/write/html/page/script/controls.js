// The header: what the page is of, and the pickers of the run, the kernel and the baseline.

import { goTo, settingsFor } from "./address.js";
import { counterpart } from "./compare.js";
import { elementWithId, fill, make } from "./elements.js";
import { groupWords, runs, subjectsOf } from "./runs.js";
import { runLabel, subjectLabel, visible } from "./text.js";

/** @import { Settings, View } from "./address.js" */
/** @import { Run } from "./runs.js" */

/** @type {Map<string, unknown>} What each picker's options were made from. */
const optionsFrom = new Map();

/**
 * @param {string} id
 * @param {{source: unknown, options: () => Node[], value: string, shown: boolean, pick: (value: string) => Settings}} how
 */
function picker(id, { source, options, value, shown, pick }) {
  const select = /** @type {HTMLSelectElement} */ (elementWithId(id));
  select.closest("label")?.toggleAttribute("hidden", !shown);
  if (!shown) return;
  if (optionsFrom.get(id) !== source) fill(select, options());
  optionsFrom.set(id, source);
  select.value = value;
  select.onchange = () => goTo(pick(select.value), false);
}

/** @type {(value: string, text: string) => HTMLOptionElement} */
const option = (value, text) => make("option", { value }, text);

/** Paths differ at their ends, and a picker shows the start. */
const runOptions = () =>
  runs.map((run) =>
    option(
      String(run.index),
      runs.length > 1 ? `${run.index + 1}: ${run.name.split("/").filter(Boolean).pop() ?? ""}` : runLabel(run),
    ),
  );

/** @param {Run} run */
function subjectOptions(run) {
  const { whole, kernels, groups } = subjectsOf(run);
  const [all, ofKernels, ofGroups] = [[whole], kernels, groups].map((some) =>
    some.map(({ place, label }) => option(place, label)),
  );
  return groups.length
    ? [
        ...all,
        make("optgroup", { label: groupWords[run.by][1] }, ofGroups),
        make("optgroup", { label: "Kernels" }, ofKernels),
      ]
    : [...all, ...ofKernels];
}

/** @param {View} view */
export function showControls({ run, subject, baseRun, fixedBaseline }) {
  document.title = visible(`${subject.place === "all" ? "" : `${subjectLabel(subject)} · `}${run.name} · wavemeter`);
  fill(elementWithId("title"), run.name || "Report");
  fill(elementWithId("summary"), `${runs.length > 1 ? `${runLabel(run)} of ${runs.length}: ` : ""}${run.summary}`);
  const { kernels, groups } = subjectsOf(run);
  fill(elementWithId("picker-label"), groupWords[run.by][0]);
  const hasChoice = kernels.length > 1 || groups.length > 1;
  picker("run", {
    source: runs,
    options: runOptions,
    value: String(run.index),
    shown: runs.length > 1,
    pick: (index) => settingsFor(counterpart(subject, runs[Number(index)]) ?? subjectsOf(runs[Number(index)]).whole),
  });
  picker("picker", {
    source: run,
    options: () => subjectOptions(run),
    value: subject.place,
    shown: hasChoice || subject.place !== "all",
    pick: (place) => settingsFor({ ...subject, place }),
  });
  picker("base", {
    source: runs,
    options: () => [option("none", "None"), ...runOptions()],
    value: baseRun ? String(baseRun.index) : "none",
    shown: runs.length > 1 || hasChoice,
    // Against itself a kernel says nothing, so the one in view becomes the baseline of the others.
    pick: (base) => ({
      base,
      base_kernel: base === String(run.index) && runs.length === 1 ? subject.place : undefined,
    }),
  });
  picker("base-picker", {
    source: baseRun,
    options: () => [option("", "The same as shown"), ...subjectOptions(baseRun ?? run)],
    value: fixedBaseline?.place ?? "",
    shown: baseRun !== undefined,
    pick: (place) => ({ base: String(baseRun?.index), base_kernel: place }),
  });
}
