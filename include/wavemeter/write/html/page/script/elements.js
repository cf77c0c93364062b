// Builds elements. A profile's text goes into the page only through `make` and `draw`, as text nodes.

import { addressWith, goTo, isOpen, rememberFold, settingsFor } from "./address.js";
import { visible } from "./text.js";

/** @import { Settings } from "./address.js" */
/** @import { Subject } from "./runs.js" */
/** @typedef {string | Node | undefined | false} Piece */
/** @typedef {Piece | (Piece | Piece[])[]} Content */

/** @param {string} id One that page.html has. */
export const elementWithId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {<Parent extends Element>(parent: Parent, content: Content | Content[]) => Parent} */
function add(parent, content) {
  if (Array.isArray(content)) for (const piece of content) add(parent, piece);
  else if (content) parent.append(typeof content === "string" ? visible(content) : content);
  return parent;
}

/** @type {<Parent extends Element>(parent: Parent, ...children: Content[]) => Parent} */
export function fill(parent, ...children) {
  parent.replaceChildren();
  return add(parent, children);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties Or just its classes.
 * @param {...Content} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  if (properties) Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  if (element.title) element.title = visible(element.title);
  return add(element, children);
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Content[]) => SVGElement} */
export function draw(tag, attributes, ...children) {
  const element = /** @type {SVGElement} */ (document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, name === "aria-label" ? visible(String(value)) : String(value));
  return add(element, children);
}

/** Charts are drawn at about the size that they are shown at, so that their text stays legible. */
export const chartWidth = () => (innerWidth < 560 ? 340 : 620);

/**
 * The library's sentences have commands in backticks.
 * @param {string} text
 */
export const prose = (text) => text.split("`").map((part, i) => (i % 2 ? make("code", "", part) : part));

/** @param {...Content} children */
export const aside = (...children) => make("p", "aside", ...children);

/** @type {(id: string, title: Content, ...children: Content[]) => HTMLElement} */
export const card = (id, title, ...children) => make("section", { id }, make("h2", "", title), ...children);

/**
 * Cards in two columns of about one height, in their order. CSS can balance columns, but lays them out several times.
 * @param {HTMLElement[]} cards
 */
export function sideBySide(cards) {
  const linesOf = { "tr, p, .heading": 1, "dl > div": 0.4, ".plot": 6, ".roof": 1.2 };
  const heights = cards.map((each) =>
    Object.entries(linesOf).reduce((sum, [part, lines]) => sum + lines * each.querySelectorAll(part).length, 3),
  );
  let excess = -heights.reduce((a, b) => a + b, 0);
  const left = heights.findIndex((height, i) => (excess += 2 * height) - height >= 0 && i > 0);
  const split = left < 0 ? cards.length : left;
  return make("div", "cards", make("div", "", cards.slice(0, split)), make("div", "", cards.slice(split)));
}

/** @type {<Anchor extends HTMLElement | SVGElement>(anchor: Anchor, changes: Settings) => Anchor} */
export function leading(anchor, changes) {
  const aim = () => anchor.setAttribute("href", addressWith(changes));
  aim();
  // Folds and searches change the address after the link was made.
  anchor.onpointerdown = aim;
  anchor.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(changes, true);
  };
  return anchor;
}

/** @type {(changes: Settings, ...children: Content[]) => HTMLAnchorElement} */
export const link = (changes, ...children) => leading(make("a", "", ...children), changes);

/** @param {Subject} subject */
export const linkTo = (subject, text = subject.label) =>
  leading(make("a", { title: subject.name.slice(0, 1000), className: "subject" }, text), settingsFor(subject));

/** @type {(text: string, onclick: () => void, className?: string) => HTMLButtonElement} */
export const button = (text, onclick, className = "") => make("button", { type: "button", onclick, className }, text);

/**
 * Its content is made when it is opened.
 * @type {(id: string, summary: Content, content: () => Content, atFirst?: boolean) => HTMLDetailsElement}
 */
export function fold(id, summary, content, atFirst = false) {
  const body = make("div", "");
  const onclick = () => {
    if (!details.open) fill(body, content());
    rememberFold(id, !details.open, atFirst);
  };
  const details = make("details", { open: isOpen(id, atFirst) }, make("summary", { onclick }, summary), body);
  if (details.open) fill(body, content());
  return details;
}

/** @type {(percent: number | null | undefined, baseline?: number | null) => Piece} */
export function bar(percent, baseline) {
  if (typeof percent !== "number") return "";
  /** @type {(className: string, length: number) => HTMLElement} */
  const part = (className, length) => {
    const element = make("i", className);
    element.style.width = `${Math.max(0, Math.min(100, length))}%`;
    return element;
  };
  return make("div", "bar", part("filled", percent), typeof baseline === "number" && part("tick", baseline));
}
