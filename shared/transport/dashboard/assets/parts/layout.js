import { h } from "../dom.js";

/** @type {(title: Child, ...rest: Child[]) => Child} */
export const heading = (title, ...rest) => h("div.heading", {}, h("h1", {}, title), rest);

/** @type {(title: string, body: Child, aside?: Child) => Child} */
export const card = (title, body, aside) => h("section.card", { "aria-label": title }, h("header", {}, h("h2", {}, title), aside), body);

/** @type {(title: string, hint?: Child) => Child} */
export const empty = (title, hint) => h("div.empty", {}, h("strong", {}, title), hint && h("p", {}, hint));

/** @type {(label: string, control: Child) => Child} */
export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

/** @type {(name: string, label: string, checked: boolean) => Child} */
export const checkbox = (name, label, checked) => h("label.check", {}, h("input", { type: "checkbox", name, value: "true", checked }), label);

/** @type {(hint: string, value: string) => Child} */
export const searchBox = (hint, value) => h("input", { name: "search", value, placeholder: hint, "aria-label": hint });

/** @type {(name: string, options: [value: string, label: string][], chosen?: string | null) => Child} */
export const select = (name, options, chosen) =>
  h(
    "select",
    { name },
    options.map(([value, label]) => h("option", { value, selected: value === chosen, "data-key": value }, label)),
  );

/** A list of named values, less those that are empty. @param {[string, Child][]} rows */
export const properties = (rows) =>
  h(
    "dl",
    {},
    rows.map(
      ([name, value]) => (Array.isArray(value) ? value.length > 0 : value || value === 0) && h("div", {}, h("dt", {}, name), h("dd", {}, value)),
    ),
  );

/**
 * A column's classes are "number" to align it right, and "extra" to leave it out on a phone.
 * @template T
 * @param {T[]} rows
 * @param {(row: T) => string} keyOf
 * @param {[title: string, cell: (row: T) => Child, classes?: string][]} columns
 */
export function table(rows, keyOf, columns) {
  const titles = columns.map(([title, , classes]) => h("th", { class: classes, scope: "col" }, title));
  const lines = rows.map((row) =>
    h(
      "tr",
      { "data-key": keyOf(row) },
      columns.map(([, cell, classes]) => h("td", { class: classes }, cell(row))),
    ),
  );
  return h("div.scroll", {}, h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, lines)));
}
