// Draws the view that the address names.

import { currentView, followAddress, goTo, settingsFor } from "./address.js";
import { kernelAdvice, rankedFindings } from "./advice.js";
import { annotationCards } from "./annotations.js";
import { adviceSheets, instructionMix, speedOfLight } from "./bars.js";
import { comparison } from "./changes.js";
import { showControls } from "./controls.js";
import { aside, button, chartWidth, elementWithId, fill, link, linkTo, make, sideBySide } from "./elements.js";
import { groupList, kernelList } from "./kernel_list.js";
import { launchChart } from "./launches.js";
import { memoryChart } from "./memory_chart.js";
import { leftOutCard, warningsCard } from "./notices.js";
import { allMetrics, withoutPanels } from "./panels.js";
import { rooflineChart } from "./roofline.js";
import { isWhole, ownKernel, subjectsOf } from "./runs.js";
import { counted, duration, integer, percentText } from "./text.js";

/** @import { View } from "./address.js" */

/** @param {View} view */
function subjectCard(view) {
  const { run, subject, fixedBaseline } = view;
  const kernel = ownKernel(subject);
  const facts = kernel
    ? [
        ["Time", duration(kernel.total.value)],
        ["Of the profile", percentText(kernel.share.value)],
        ["Launches", integer(kernel.dispatches)],
        ["Mean", duration(kernel.mean.value)],
        ["Bound", kernel.stored.verdict ?? "unknown"],
        ["Selected by", `-k ${kernel.id}`],
      ]
    : [["Launches", integer(subject.dispatches)]];
  const asBaseline = button("Use as baseline", () =>
    goTo({ base: String(run.index), base_kernel: subject.place }, true),
  );
  return make(
    "section",
    { id: "subject" },
    make(
      "div",
      "heading",
      link(settingsFor(subjectsOf(run).whole), "← All kernels"),
      fixedBaseline !== subject && asBaseline,
    ),
    make("h2", "long", subject.label),
    kernel &&
      !subject.label.endsWith(subject.name) &&
      make("code", { className: "full-name", tabIndex: 0 }, subject.name),
    !kernel && subject.kernel && make("p", "", "Of ", linkTo(subject.kernel), ", whose view has the advice."),
    make(
      "dl",
      "facts",
      facts.map(([name, value]) => make("div", "", make("dt", "", name), make("dd", "", value))),
    ),
    !subject.packed && withoutPanels(view),
  );
}

/** @param {View} view */
function sections(view) {
  const { run, subject, baseline } = view;
  const kernel = ownKernel(subject);
  const charts = {
    [run.roofline ? "the roofline (no kernel has a point on it)" : "the roofline"]: rooflineChart(view),
    "speed of light": speedOfLight(view),
    "the memory chart": memoryChart(view),
    "the instruction mix": instructionMix(view),
  };
  const undrawn =
    subject.packed && run.arch && !run.blocks.length ? Object.entries(charts).filter(([, chart]) => !chart) : [];
  const drawn = [
    kernel && adviceSheets(view, kernel),
    kernel && launchChart(kernel, ownKernel(baseline)),
    Object.values(charts),
  ]
    .flat()
    .filter((each) => typeof each === "object");
  const mixed = isWhole(subject) ? subjectsOf(run).kernels.length : 1;
  return [
    warningsCard(view),
    isWhole(subject) ? [kernelList(view), groupList(run)] : subjectCard(view),
    comparison(view),
    kernel ? kernelAdvice(kernel) : isWhole(subject) && rankedFindings(run),
    annotationCards(view),
    mixed > 1 &&
      drawn.length > 0 &&
      aside(`Apart from the roofline, the charts below mix ${counted(mixed, "kernel")}. Pick one to see its own.`),
    drawn.length > 0 && sideBySide(drawn),
    allMetrics(view),
    leftOutCard(
      view,
      undrawn.map(([name]) => name),
    ),
  ];
}

/** @param {boolean} moved */
function render(moved) {
  const view = currentView();
  const main = elementWithId("view");
  showControls(view);
  fill(main, sections(view));
  if (!moved) return;
  const target = /** @type {HTMLElement | null} */ (main.querySelector(".target"));
  (target ?? main).focus({ preventScroll: true });
  if (target) target.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
}

let drawnWidth = chartWidth();
addEventListener("resize", () => {
  if (drawnWidth !== chartWidth()) render(false);
  drawnWidth = chartWidth();
});
// A browser may put back the controls' values from an earlier visit after the script has set them.
addEventListener("pageshow", () => showControls(currentView()));
followAddress(render);
render(false);
document.querySelector(".target")?.scrollIntoView({ block: "center" });
