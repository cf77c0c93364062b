// Tables that can be sorted, lengthened and copied, and whose rows can explain themselves.

import { isOpen, remember, rememberFold, setting } from "./address.js";
import { button, fill, make } from "./elements.js";
import { integer, visible } from "./text.js";

/** @import { Content } from "./elements.js" */

/**
 * @template Item
 * @typedef {object} Field
 * @property {string} title
 * @property {string} [look] The classes of its cells. That of "name" heads the row.
 * @property {(item: Item) => string | number | null | undefined} [value] What is copied, and shown unless `show` says.
 * @property {string} [copyTitle] If the value has another unit than what is shown.
 * @property {(item: Item) => Content} [show]
 * @property {string} [sort] Its name in the address, if the table can be sorted by it.
 * @property {boolean} [copyOnly]
 */

/**
 * @template Item
 * @typedef {object} Listing
 * @property {string} id Without spaces.
 * @property {string} label
 * @property {(Field<Item> | false | undefined)[]} fields
 * @property {Item[]} items
 * @property {Content} [heading]
 * @property {number} [most] How many rows it starts with.
 * @property {string} [order] How the items are sorted as they come, such as "-time".
 * @property {{id: (item: Item) => string, content: (item: Item) => Content}} [about] What the name opens.
 */

/**
 * As `csv_field` in the library: a spreadsheet must not run a name as a formula.
 * @param {string | number | null | undefined} value
 */
function csvField(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = visible(value).replace(/^(?=\s*[=+\-@])/, "'");
  return /[,;"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @type {<Item>(fields: Field<Item>[], items: Item[]) => string} */
function csvOf(fields, items) {
  const copied = fields.filter((field) => field.value);
  return [
    copied.map((field) => field.copyTitle ?? field.title),
    ...items.map((item) => copied.map((field) => field.value?.(item))),
  ]
    .map((line) => `${line.map(csvField).join(",")}\n`)
    .join("");
}

/** @type {(label: string, csv: () => string) => HTMLElement} */
function copyControl(label, csv) {
  const said = make("span", { role: "status" });
  const control = button(
    "Copy CSV",
    async () => {
      try {
        await navigator.clipboard.writeText(csv());
        fill(said, "Copied");
        setTimeout(() => fill(said), 2000);
      } catch {
        const text = make("textarea", { value: csv(), readOnly: true, ariaLabel: `${label} as CSV` });
        fill(said, "The browser keeps its clipboard closed, so copy this: ", text);
        text.focus();
        text.select();
      }
    },
    "copy",
  );
  control.ariaLabel = `Copy CSV of ${label}`;
  return make("span", "tools", said, control);
}

/**
 * Items without a value come last either way.
 * @type {<Item>(items: Item[], fields: Field<Item>[], order: string) => Item[]}
 */
function sortedItems(items, fields, order) {
  const value = fields.find((field) => field.sort === order.replace(/^-/, ""))?.value;
  if (!value) return items;
  const sign = order[0] === "-" ? -1 : 1;
  return items
    .map((item) => ({ item, key: value(item) ?? null }))
    .sort(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return sign * (Number(a > b) - Number(a < b));
    })
    .map(({ item }) => item);
}

/** @type {<Item>(listing: Listing<Item>, fields: Field<Item>[], item: Item) => HTMLElement[]} */
function itemRows({ id, about }, fields, item) {
  const aboutId = about ? `${id}:${about.id(item)}` : "";
  const explanation = () => make("tr", "about", make("td", { colSpan: fields.length }, about?.content(item)));
  let opened = about && isOpen(aboutId) ? explanation() : undefined;
  const toggle = () => {
    opened?.remove();
    opened = opened ? undefined : explanation();
    if (opened) row.after(opened);
    row.querySelector("button")?.setAttribute("aria-expanded", String(Boolean(opened)));
    rememberFold(aboutId, Boolean(opened));
  };
  const row = make(
    "tr",
    "",
    fields.map(({ look = "", show, value }) => {
      const content = show ? show(item) : String(value?.(item) ?? "");
      if (!look.includes("name")) return make("td", look, content);
      return make(
        "th",
        { scope: "row", className: look },
        about
          ? make(
              "button",
              { type: "button", className: "term", onclick: toggle, ariaExpanded: String(Boolean(opened)) },
              content,
            )
          : content,
      );
    }),
  );
  return opened ? [row, opened] : [row];
}

/**
 * @template Item
 * @param {Listing<Item>} listing
 */
export function tableOf(listing) {
  const { id, label, items, most = Infinity } = listing;
  const fields = listing.fields.filter((field) => typeof field === "object");
  const shownFields = fields.filter((field) => !field.copyOnly);
  const order = () => setting(`sort.${id}`) || (listing.order ?? "");
  const length = () => Math.min(items.length, Math.max(most, Number(setting(`rows.${id}`)) || 0));
  const body = make("tbody", "");
  const more = make("p", "aside");

  /** @param {Field<Item>} field */
  const heading = ({ title, look = "", sort }) => {
    if (!title) return make("td", look);
    const turn = () => {
      const first = look.includes("number") && sort !== "id" ? `-${sort}` : sort;
      remember({ [`sort.${id}`]: order() === first ? `-${first}`.replace("--", "") : first });
      update();
    };
    return make("th", { scope: "col", className: look }, sort ? button(title, turn, "sort") : title);
  };
  const headings = shownFields.map(heading);

  const lengthen = () => {
    const before = body.rows.length;
    remember({ [`rows.${id}`]: String(length() + 200) });
    update();
    /** @type {HTMLElement | null} */ (body.rows[before]?.querySelector("a, button"))?.focus();
  };
  const update = () => {
    shownFields.forEach(({ sort }, i) => {
      headings[i].ariaSort = (sort && { [sort]: "ascending", [`-${sort}`]: "descending" }[order()]) || null;
    });
    fill(
      body,
      sortedItems(items, fields, order())
        .slice(0, length())
        .flatMap((item) => itemRows(listing, shownFields, item)),
    );
    const left = items.length - length();
    fill(
      more,
      left > 0 && [
        `The first ${integer(length())} of ${integer(items.length)}. `,
        button(`Show ${Math.min(left, 200)} more`, lengthen),
      ],
    );
  };
  update();

  const block = make(
    "div",
    "listing",
    make(
      "div",
      "heading",
      listing.heading,
      copyControl(label, () => csvOf(fields, sortedItems(items, fields, order()))),
    ),
    make(
      "div",
      { className: "scroll", tabIndex: 0, role: "group", ariaLabel: label },
      make("table", "", make("thead", "", make("tr", "", headings)), body),
    ),
    more,
  );
  block.dataset.table = id;
  return block;
}
