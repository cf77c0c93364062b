// Reads what number_packer.hpp describes.

import { data } from "./data.js";

/** @import { Packed, Remark } from "./data.js" */
/** @typedef {{value: number | null, remark: Remark, noise?: number}} Cell */

/** @type {number[]} By the code of a number of places. Parsing gives them exactly, which `**` need not. */
const powersOfTen = [];

export class Unpacker {
  /** @param {Packed} text */
  constructor(text) {
    this.bytes = atob(text.padEnd(4 * Math.ceil(text.length / 4), "A"));
    this.position = 0;
  }

  /** @param {number} width */
  bits(width, number = 0) {
    for (const end = this.position + width; this.position < end; ++this.position)
      number = 2 * number + ((this.bytes.charCodeAt(this.position >> 3) >> (7 - (this.position & 7))) & 1);
    return number;
  }

  small() {
    let width = 0;
    while (!this.bits(1)) {
      if (++width > 64) throw new Error("the page's data is damaged");
    }
    return this.bits(width, 1) - 1;
  }

  large() {
    if (!this.bits(1)) return 0;
    const sign = this.bits(1) ? -1 : 1;
    return sign * this.bits(this.bits(6), 1);
  }

  /** @param {number} count */
  series(count) {
    /** @type {Cell[]} */
    const cells = [];
    while (cells.length < count) {
      const remark = data.remarks[this.small()];
      const left = count - cells.length;
      for (let run = left === 1 || this.bits(1) ? left : this.small() + 1; run > 0; --run)
        cells.push({ value: null, remark });
    }
    const present = cells.filter((cell) => !cell.remark.missing);
    if (!present.length) return cells;
    const places = this.small();
    const scale = (powersOfTen[places] ??= Number(`1e${Math.ceil(places / 2)}`));
    const least = this.large();
    const width = present.length > 1 ? this.bits(6) : 0;
    for (const cell of present) {
      const digits = least + this.bits(width);
      cell.value = places % 2 ? digits * scale : digits / scale;
    }
    return cells;
  }

  /** @param {number} count */
  singles(count) {
    return Array.from({ length: count }, () => this.series(1)[0]);
  }
}

/** @param {Packed} text */
export function unpackList(text) {
  const input = new Unpacker(text);
  return input.singles(input.small());
}

/** @param {Packed} text Of numbers that are all there. */
export function unpackSeries(text) {
  const input = new Unpacker(text);
  return input.series(input.small()).map((cell) => cell.value ?? 0);
}
