// How long each of a kernel's launches took, so that outliers show.

import { aside, card, chartWidth, draw, fill, fold, make } from "./elements.js";
import { unpackSeries } from "./packed.js";
import { tableOf } from "./table.js";
import { counted, duration, integer } from "./text.js";

/** @import { Kernel } from "./runs.js" */

/** @type {(kernel: Kernel, baseline: Kernel | undefined) => HTMLElement | undefined} */
export function launchChart(kernel, baseline) {
  const [count = 0, perStep = 1, median = 0, ...series] = kernel.stored.launches ?? [];
  if (count < 2) return undefined;
  const [dispatches, longest, shortest = longest] = series.map((text) => unpackSeries(text ?? ""));
  const steps = longest.map((time, i) => ({
    first: i * perStep + 1,
    last: Math.min(count, (i + 1) * perStep),
    dispatch: dispatches[i],
    longest: time,
    shortest: shortest[i],
  }));
  const slowest = steps.reduce((a, b) => (b.longest > a.longest ? b : a));
  const before = baseline?.stored.launches?.[2];
  const [width, left, top, bottom] = [chartWidth(), 62, 8, 140];
  const highest = Math.max(slowest.longest, before ?? 0) || 1;
  const y = (/** @type {number} */ time) => bottom - (time / highest) * (bottom - top);
  const pitch = (width - left - 4) / steps.length;
  const thickness = Math.min(0.8 * pitch, 40);

  /** @typedef {(typeof steps)[0]} Step */
  const launchesIn = (/** @type {Step} */ { first, last }) =>
    first < last ? `${integer(first)} to ${integer(last)}` : integer(first);
  const resting = `The median is ${duration(median)}, and the slowest, dispatch ${slowest.dispatch}, took ${duration(slowest.longest)}.`;
  const readout = make("p", "readout", resting);
  const bars = steps.map((step, i) => {
    const column = (/** @type {number} */ time, look = "") =>
      draw("rect", {
        class: look,
        x: left + (i + 0.5) * pitch - thickness / 2,
        width: thickness,
        y: Math.min(y(time), bottom - 1),
        height: Math.max(bottom - y(time), 1),
      });
    const group = draw(
      "g",
      { class: step.longest > 2 * median ? "step outlier" : "step" },
      column(highest, "reach"),
      perStep > 1 && column(step.longest, "longest"),
      column(step.shortest),
    );
    group.onpointerenter = () =>
      fill(
        readout,
        step.first < step.last
          ? `Launches ${launchesIn(step)} took ${duration(step.shortest)} to ${duration(step.longest)}; the slowest is dispatch ${step.dispatch}.`
          : `Launch ${launchesIn(step)}, dispatch ${step.dispatch}, took ${duration(step.longest)}.`,
      );
    group.onpointerleave = () => fill(readout, resting);
    return group;
  });
  return card(
    "launches",
    "Duration by launch",
    draw(
      "svg",
      { class: "plot", viewBox: `0 0 ${width} ${bottom + 20}`, role: "img", "aria-label": resting },
      [0, highest / 2, highest].flatMap((time) => [
        draw("path", { class: "grid", d: `M${left} ${y(time)}H${width}` }),
        draw("text", { x: left - 5, y: y(time) + 4, "text-anchor": "end" }, time ? duration(time) : "0"),
      ]),
      bars,
      draw("path", { class: "median", d: `M${left} ${y(median)}H${width}` }),
      before !== undefined && draw("path", { class: "median before", d: `M${left} ${y(before)}H${width}` }),
      draw("text", { x: left, y: bottom + 16 }, "First"),
      draw("text", { x: width - 4, y: bottom + 16, "text-anchor": "end" }, "Last"),
    ),
    readout,
    aside(
      `${counted(count, "timed launch", "timed launches")}. The line is the median`,
      before === undefined ? ". " : ", and the dashed one the baseline's. ",
      slowest.longest > 2 * median && "Orange is more than twice the median. ",
      perStep > 1 && `A bar stands for ${integer(perStep)} launches: dark up to the shortest, light up to the longest.`,
    ),
    fold("launches", "The values", () =>
      tableOf({
        id: "launches",
        label: "Duration by launch",
        items: steps,
        most: 20,
        fields: [
          { title: "Launch", look: "name", value: launchesIn },
          { title: perStep > 1 ? "Slowest dispatch" : "Dispatch", look: "number", value: (step) => step.dispatch },
          perStep > 1 && {
            title: "Shortest",
            copyTitle: "Shortest (ns)",
            look: "number",
            value: (step) => step.shortest,
            show: (step) => duration(step.shortest),
          },
          {
            title: perStep > 1 ? "Longest" : "Duration",
            copyTitle: `${perStep > 1 ? "Longest" : "Duration"} (ns)`,
            look: "number",
            sort: "time",
            value: (step) => step.longest,
            show: (step) => duration(step.longest),
          },
        ],
      }),
    ),
  );
}
