// The roofline's axes, ceilings and marks.

import { chartWidth, draw } from "./elements.js";
import { compact } from "./text.js";

/** @import { Roofline } from "./data.js" */
/** @import { Place } from "./roofline.js" */

/** A shape per memory level, so that colour only adds to it. */
const levelShapes = [
  "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0",
  "m-4 -4h8v8h-8z",
  "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z",
  "m0 -5.5l5 9.5h-10z",
];

/** @type {(level: number, spots: {x: number, y: number}[]) => SVGElement} */
export const levelMarks = (level, spots) =>
  draw("path", {
    class: `mark level${level % 4}`,
    d: spots.map(({ x, y }) => `M${x.toFixed(1)} ${y.toFixed(1)}${levelShapes[level % 4]}`).join(""),
  });

export class RooflinePlot {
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

  /** @type {(place: Place, point: Place["points"][0]) => {x: number, y: number}} */
  spot({ performance }, { intensity }) {
    return { x: this.x(intensity), y: this.y(performance.value ?? 0) };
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
