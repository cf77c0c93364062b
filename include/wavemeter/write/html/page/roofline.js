// The roofline, whose points say what they are and lead to their kernels.

import { settingsFor } from "./address.js";
import { footnotes } from "./cells.js";
import { textAt } from "./data.js";
import { aside, card, chartWidth, draw, fill, leading, make } from "./elements.js";
import { unpackList } from "./packed.js";
import { ownKernel, subjectsOf } from "./runs.js";
import { compact, integer, percentText } from "./text.js";

/** @import { View } from "./address.js" */
/** @import { Roofline } from "./data.js" */
/** @import { Kernel } from "./runs.js" */

/** A shape per memory level, so that colour only adds to it. */
const levelShapes = [
  "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0",
  "m-4 -4h8v8h-8z",
  "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z",
  "m0 -5.5l5 9.5h-10z",
];
const mostPlotted = 200;
/** Past so many kernels, only the picked one has its name and more than one level. */
const mostDetailed = 8;

/** @type {(level: number, x: number, y: number) => SVGElement} */
const levelMark = (level, x, y) =>
  draw("path", { class: `mark level${level % 4}`, d: `M${x.toFixed(1)} ${y.toFixed(1)}${levelShapes[level % 4]}` });

class RooflinePlot {
  /** @param {Roofline} model */
  constructor(model) {
    this.model = model;
    this.width = chartWidth();
    this.height = Math.round(0.45 * this.width + 130);
    this.left = 52;
    this.right = this.width - 12;
    this.top = 10;
    this.bottom = this.height - 38;
    /** @type {{x: number, y: number}[]} */
    this.labelled = [];
  }

  /** @type {(value: number, axis: [number, number]) => number} */
  static along(value, [first, last]) {
    return Math.max(0, Math.min(1, (Math.log10(value) - first) / (last - first)));
  }

  /** @param {number} intensity */
  x(intensity) {
    return this.left + RooflinePlot.along(intensity, this.model.intensities) * (this.right - this.left);
  }

  /** @param {number} performance */
  y(performance) {
    return this.bottom - RooflinePlot.along(performance, this.model.performances) * (this.bottom - this.top);
  }

  /**
   * The axes end where a far kernel would squeeze the others.
   * @param {Place} place
   */
  isBeyond({ performance, points }) {
    /** @type {(value: number, axis: number[]) => boolean} */
    const outside = (value, [first, last]) => value < 10 ** first || value > 10 ** last;
    return points.some(
      ({ intensity }) =>
        outside(intensity, this.model.intensities) || outside(performance.value ?? 0, this.model.performances),
    );
  }

  /**
   * Beside a mark, at the first corner that no other label has.
   * @type {(text: string, x: number, y: number) => SVGElement | undefined}
   */
  label(text, x, y) {
    const width = 8 * text.length;
    const corners = [x + 7, x - 7 - width].flatMap((left) => [y + 14, y - 6].map((line) => ({ x: left, y: line })));
    const free = corners.find(
      (at) =>
        at.x + width < this.width &&
        at.y < this.bottom &&
        this.labelled.every((other) => Math.abs(other.x - at.x) > width || Math.abs(other.y - at.y) > 12),
    );
    if (free) this.labelled.push(free);
    return free && draw("text", free, text);
  }

  axes() {
    const {
      left,
      right,
      top,
      bottom,
      model: { intensities, performances, operation },
    } = this;
    const decades = (/** @type {number[]} */ [first, last]) =>
      Array.from({ length: last - first + 1 }, (_, i) => 10 ** (first + i));
    const crowded = (right - left) / decades(intensities).length < 34;
    return [
      ...decades(intensities).flatMap((value, i) => [
        draw("path", { class: "grid", d: `M${this.x(value)} ${top}V${bottom}` }),
        !(crowded && i % 2) &&
          draw("text", { x: this.x(value), y: bottom + 15, "text-anchor": "middle" }, compact(value)),
      ]),
      ...decades(performances).flatMap((value) => [
        draw("path", { class: "grid", d: `M${left} ${this.y(value)}H${right}` }),
        draw("text", { x: left - 5, y: this.y(value) + 4, "text-anchor": "end" }, compact(value)),
      ]),
      draw(
        "text",
        { x: (left + right) / 2, y: bottom + 33, "text-anchor": "middle" },
        `Arithmetic intensity (${operation}/byte)`,
      ),
      draw(
        "text",
        { x: -(top + bottom) / 2, y: 12, "text-anchor": "middle", transform: "rotate(-90)" },
        `G${operation}/s`,
      ),
    ];
  }

  ceilings() {
    const { memory, compute, intensities, performances } = this.model;
    const [highest, steepest] = [compute, memory].map((all) => Math.max(...all.map(({ rate }) => rate ?? 0)));
    const slopes = memory.map(({ rate }, level) => {
      if (!rate) return undefined;
      const ends = [
        Math.max(10 ** intensities[0], 10 ** performances[0] / rate),
        Math.min(10 ** intensities[1], highest / rate),
      ];
      return draw("path", {
        class: `roof level${level % 4}`,
        d: `M${ends.map((end) => `${this.x(end)} ${this.y(end * rate)}`).join("L")}`,
      });
    });
    const flats = compute
      .flatMap(({ name, rate }) => (rate ? [{ name, rate, y: this.y(rate) }] : []))
      .sort((a, b) => a.y - b.y);
    // Ceilings that lie close together share the highest one's label.
    const labels = flats.reduce((found, { name, y }) => {
      if (found.length && y - found[found.length - 1].y < 15) found[found.length - 1].names.push(name);
      else found.push({ y, names: [name] });
      return found;
    }, /** @type {{y: number, names: string[]}[]} */ ([]));
    return [
      ...slopes,
      ...flats.map(({ rate, y }) =>
        draw("path", { class: "roof", d: `M${this.x(rate / steepest)} ${y}H${this.right}` }),
      ),
      ...labels.map(({ y, names }) =>
        draw("text", { x: this.right - 3, y: y - 4, "text-anchor": "end" }, names.join(", ")),
      ),
    ];
  }
}

/** @param {Kernel} kernel */
function placeOf(kernel, stored = kernel.run.roofline?.kernels.find(([id]) => id === kernel.id)) {
  if (!stored) return [];
  const [performance, percent, ...intensities] = unpackList(stored[2]);
  const points = intensities.flatMap(({ value }, level) =>
    value && performance.value ? [{ level, intensity: value }] : [],
  );
  return [{ kernel, roof: textAt(stored[1]), performance, percent, points }];
}

/** @typedef {ReturnType<typeof placeOf>[0]} Place */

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

/** @param {View} view */
export function rooflineChart({ run, subject, baseline }) {
  const model = run.roofline;
  if (!model) return undefined;
  const plot = new RooflinePlot(model);
  const picked = ownKernel(subject);
  const [own] = picked ? placeOf(picked) : [];
  const hottest = model.kernels.slice(0, mostPlotted).flatMap((stored) => {
    const kernel = subjectsOf(run).byId.get(stored[0]);
    return kernel && kernel !== picked ? placeOf(kernel, stored) : [];
  });
  const others = hottest.filter(({ points }) => points.length);
  if (!others.length && !own?.points.length) return undefined;
  const [before] = picked && baseline?.kernel && ownKernel(baseline) ? placeOf(baseline.kernel) : [];
  const isDetailed = others.length <= mostDetailed;
  const resting = own ? placeText(model, own) : "Point at a mark for its kernel, or press it to go there.";
  const readout = make("p", { className: "readout", ariaLive: "polite" }, resting);

  /** @type {(place: Place, look: string, rank: number) => SVGElement} */
  const marksOf = (place, look, rank) => {
    const points = place.points.slice(
      0,
      look === "picked" || look === "before" || (isDetailed && !own) ? undefined : 1,
    );
    const y = plot.y(place.performance.value ?? 0);
    const say = (/** @type {Place["points"]} */ levels) => () =>
      fill(readout, look === "before" && "Baseline ", placeText(model, place, levels));
    const marks = points.map((point) =>
      Object.assign(levelMark(point.level, plot.x(point.intensity), y), { onpointerenter: say([point]) }),
    );
    const end = Math.max(...points.map(({ intensity }) => plot.x(intensity)));
    const anchor = draw(
      "a",
      {
        class: `points ${look}`,
        "data-kernel": place.kernel.id,
        tabindex: rank < 2 * mostDetailed ? 0 : -1,
        "aria-label": (look === "before" ? "Baseline " : "") + placeText(model, place),
      },
      marks.reverse(),
      look !== "before" && (isDetailed || look === "picked") && plot.label(`#${place.kernel.id}`, end, y),
    );
    Object.assign(anchor, {
      onfocus: say(place.points),
      onblur: () => fill(readout, resting),
      onpointerleave: () => fill(readout, resting),
    });
    return leading(anchor, settingsFor(place.kernel));
  };
  const legend = [
    ...model.memory.map(({ label }, level) =>
      make("li", "", draw("svg", { viewBox: "-6 -6 12 12", "aria-hidden": "true" }, levelMark(level, 0, 0)), label),
    ),
    ...model.compute.map(({ label }) => make("li", "", make("span", "flat"), label)),
  ];
  const pointless = hottest.length - others.length;
  return card(
    "roofline",
    "Roofline",
    draw(
      "svg",
      { class: "plot", viewBox: `0 0 ${plot.width} ${plot.height}`, role: "group", "aria-label": "Roofline" },
      plot.axes(),
      plot.ceilings(),
      others.map((place, rank) => marksOf(place, own ? "dimmed" : "", rank)),
      before?.points.length > 0 && marksOf(before, "before", 0),
      own?.points.length > 0 && marksOf(own, "picked", 0),
    ),
    readout,
    make("ul", "legend", legend),
    aside(
      before?.points.length > 0 &&
        `Hollow marks are the baseline${before.kernel.run === run ? "" : ", under this run's ceilings"}. `,
      (own || !isDetailed) &&
        others.length > 0 &&
        `${own ? "Other kernels" : "Kernels"} have only their outermost level's mark. `,
      [own, before, ...others].some((place) => place && plot.isBeyond(place)) &&
        "Marks that lie beyond the axes are drawn at the edge. ",
      model.kernels.length > mostPlotted &&
        `It has the hottest ${mostPlotted} of ${integer(model.kernels.length)} kernels, and any that is picked. `,
      !own &&
        pointless > 0 &&
        `${integer(pointless)} without counted arithmetic or traffic ${pointless > 1 ? "have" : "has"} no mark. `,
    ),
    footnotes(
      (own ? [own] : others).flatMap(({ kernel, performance, percent, points }) =>
        (points.length ? [performance, percent] : []).map(
          (cell) => /** @type {[string, typeof cell]} */ ([`#${kernel.id}`, cell]),
        ),
      ),
    ),
  );
}
