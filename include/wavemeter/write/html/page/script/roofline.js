// The roofline, whose marks say what they are and lead to their kernels.

import { goTo, settingsFor } from "./address.js";
import { footnotes } from "./cells.js";
import { remembered, textAt } from "./data.js";
import { aside, card, draw, fill, leading, make } from "./elements.js";
import { unpackList } from "./packed.js";
import { levelMarks, RooflinePlot } from "./roofline_plot.js";
import { ownKernel, subjectsOf } from "./runs.js";
import { compact, counted, percentText } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { Roofline } from "./data.js" */
/** @import { Cell } from "./packed.js" */
/** @import { Kernel, Run } from "./runs.js" */
/** @typedef {{kernel: Kernel, roof: string, performance: Cell, percent: Cell, points: {level: number, intensity: number}[]}} Place */
/** @typedef {(text?: string) => void} Say Without a text, the line under the chart goes back to what it said. */

/** Past so many kernels, only the picked one has its name and more than one level. */
const mostDetailed = 8;
/** The hottest kernels' marks are links, which the keyboard reaches. */
const mostLinked = 16;

const placesOf = remembered((/** @type {Run} */ run) =>
  (run.roofline?.kernels ?? []).flatMap(([id, roof, values]) => {
    const kernel = subjectsOf(run).byId.get(id);
    const [performance, percent, ...intensities] = unpackList(values);
    const points = intensities.flatMap(({ value }, level) =>
      value && performance.value ? [{ level, intensity: value }] : [],
    );
    return kernel ? [{ kernel, roof: textAt(roof), performance, percent, points }] : [];
  }),
);

/** @param {Kernel | undefined} wanted */
const placeOf = (wanted) => wanted && placesOf(wanted.run).find(({ kernel }) => kernel === wanted);

/** @type {(model: Roofline, place: Place, levels?: Place["points"]) => string} */
function placeText({ operation, memory }, { kernel, roof, performance, percent, points }, levels = points) {
  if (performance.value === null) return `${kernel.label} has no point: ${performance.remark.text}.`;
  if (!points.length)
    return `${kernel.label} has no point, since it has no ${performance.value ? "known traffic" : "counted arithmetic"}.`;
  const held = ["latency", "launch"].includes(kernel.stored.verdict ?? "")
    ? `, though it is bound by ${kernel.stored.verdict}, not by a roof`
    : "";
  return (
    `${kernel.label}: ${compact(performance.value)} G${operation}/s at ${operation}/byte of ` +
    `${levels.map(({ level, intensity }) => `${compact(intensity)} (${memory[level].name})`).join(", ")}.` +
    (roof && percent.value !== null ? ` That is ${percentText(percent.value)} of the ${roof} roof${held}.` : "")
  );
}

/** @type {(plot: RooflinePlot, say: Say, place: Place, how: {look: string, allLevels: boolean, named: boolean}) => SVGElement} */
function linkedMarks(plot, say, place, { look, allLevels, named }) {
  const points = place.points.slice(0, allLevels ? undefined : 1);
  const text = (levels = place.points) => (look === "before" ? "Baseline " : "") + placeText(plot.model, place, levels);
  const marks = points.map((point) =>
    Object.assign(levelMarks(point.level, [plot.spot(place, point)]), { onpointerenter: () => say(text([point])) }),
  );
  const rightmost = points.map((point) => plot.spot(place, point)).reduce((a, b) => (b.x > a.x ? b : a));
  const anchor = draw(
    "a",
    { class: `points ${look}`, "data-kernel": place.kernel.id, "aria-label": text() },
    marks.reverse(),
    named && plot.label(`#${place.kernel.id}`, rightmost.x, rightmost.y),
  );
  Object.assign(anchor, { onfocus: () => say(text()), onblur: () => say(), onpointerleave: () => say() });
  return leading(anchor, settingsFor(place.kernel));
}

/**
 * Thousands of marks as one outline, in which the pointer finds the nearest.
 * @type {(plot: RooflinePlot, say: Say, places: Place[], look: string) => SVGElement}
 */
function crowdOfMarks(plot, say, places, look) {
  const spots = places.map((place) => ({ place, ...plot.spot(place, place.points[0]) }));
  const levels = plot.model.memory.map((_, level) => spots.filter(({ place }) => place.points[0].level === level));
  const crowd = /** @type {SVGGElement} */ (
    draw(
      "g",
      { class: `crowd ${look}` },
      levels.map((some, level) => some.length > 0 && levelMarks(level, some)),
    )
  );
  /** @param {MouseEvent} event */
  const nearest = (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(crowd.getScreenCTM()?.inverse());
    const distance = (/** @type {(typeof spots)[0]} */ { x, y }) => Math.hypot(x - at.x, y - at.y);
    return spots.reduce((a, b) => (distance(b) < distance(a) ? b : a)).place;
  };
  crowd.onpointermove = (event) => say(placeText(plot.model, nearest(event)));
  crowd.onpointerleave = () => say();
  crowd.onclick = (event) => goTo(settingsFor(nearest(event).kernel), true);
  return crowd;
}

/** @param {Roofline} model */
const ceilingLegend = ({ memory, compute }) =>
  make(
    "ul",
    "legend",
    memory.map(({ label }, level) =>
      make(
        "li",
        "",
        draw("svg", { viewBox: "-6 -6 12 12", "aria-hidden": "true" }, levelMarks(level, [{ x: 0, y: 0 }])),
        label,
      ),
    ),
    compute.map(({ label }) => make("li", "", make("span", "flat"), label)),
  );

/** @param {View} view */
export function rooflineChart({ run, subject, baseline }) {
  const plotted = placesOf(run).filter(({ points }) => points.length);
  if (!run.roofline || !plotted.length) return undefined;
  const plot = new RooflinePlot(run.roofline);
  const own = placeOf(ownKernel(subject));
  const before = [own && placeOf(ownKernel(baseline))].find((place) => place?.points.length);
  const others = plotted.filter((place) => place !== own);
  const isDetailed = plotted.length <= mostDetailed;
  const resting = own ? placeText(plot.model, own) : "Point at a mark for its kernel, or press it to go there.";
  const readout = make("p", "readout", resting);
  const say = (text = resting) => void fill(readout, text);

  const look = own ? "dimmed" : "";
  const picked =
    own && own.points.length > 0 && linkedMarks(plot, say, own, { look: "picked", allLevels: true, named: true });
  const image = draw(
    "svg",
    { class: "plot", viewBox: `0 0 ${plot.width} ${plot.height}`, role: "group", "aria-label": "Roofline" },
    plot.axes(),
    plot.ceilings(),
    others.length > mostLinked && crowdOfMarks(plot, say, others.slice(mostLinked), look),
    others
      .slice(0, mostLinked)
      .map((place) => linkedMarks(plot, say, place, { look, allLevels: isDetailed && !own, named: isDetailed })),
    before && linkedMarks(plot, say, before, { look: "before", allLevels: true, named: false }),
    picked,
  );
  const unmarked = placesOf(run).length - plotted.length;
  const remarks = aside(
    before && `Hollow marks are the baseline${before.kernel.run === run ? "" : ", under this run's ceilings"}. `,
    (own || !isDetailed) &&
      others.length > 0 &&
      `${own ? "Other kernels" : "Kernels"} have only their outermost level's mark. `,
    [before, ...plotted].some((place) => place && plot.isBeyond(place)) &&
      "Marks that lie beyond the axes are drawn at the edge. ",
    !own &&
      unmarked > 0 &&
      `${counted(unmarked, "kernel has", "kernels have")} no mark, for want of counted arithmetic or traffic.`,
  );
  const noted = plotted
    .filter((place) => !own || place === own)
    .flatMap(({ kernel, performance, percent }) =>
      [performance, percent].map((cell) => /** @type {[string, Cell]} */ ([`#${kernel.id}`, cell])),
    );
  return card("roofline", "Roofline", image, readout, ceilingLegend(plot.model), remarks, footnotes(noted));
}
