// Builds elements. A profile's text goes into the page only through `make`, as text nodes.

import { visible } from "./text.js";

/** @typedef {string | Node | (string | Node)[]} Content */

/** @param {string} id One that page.html has. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const control = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Content} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) element.append(typeof child === "string" ? visible(child) : child);
  return element;
}

/** @param {Content} content */
export const cell = (content, className = "", title = "") => make("td", { className, title }, content);

/**
 * @param {string[]} titles Those that start with ">" head numbers.
 * @param {Node[]} rows
 */
export function tableOf(titles, rows) {
  const headings = titles.map((title) =>
    make("th", { className: title[0] === ">" ? "number" : "" }, title.replace(/^>/, "")));
  return make("table", {}, make("tr", {}, headings), rows);
}

/** @param {number | null} percent */
export function bar(percent) {
  if (percent === null) return cell("");
  const filled = make("div");
  filled.style.width = `${Math.max(0, Math.min(100, percent))}%`;
  return cell(make("div", { className: "bar" }, filled));
}

/**
 * A section with nothing to show is hidden.
 * @param {string} id
 * @param {Node[]} content
 */
export function fill(id, content) {
  byId(id).replaceChildren(...content);
  byId(id).closest("section")?.toggleAttribute("hidden", !content.length);
}
