import { get } from "../api.js";
import { h } from "../dom.js";
import { busURL } from "../key.js";
import { card, heading, properties } from "../parts/layout.js";
import { t } from "../text/language.js";
import { word } from "../text/words.js";

/** @typedef {{ $ref?: string, type?: string | string[], enum?: string[], items?: Shape, properties?: Record<string, Shape>, required?: string[] }} Shape */
/** @typedef {{ content?: Record<string, { schema: Shape }> }} Body */
/** @typedef {{ name: string, description: string }} Parameter */
/** @typedef {{ summary: string, tags: string[], security: { key: Role[] }[], parameters: Parameter[], requestBody?: Body, responses: Record<string, Body> }} Operation */
/** @typedef {{ paths: Record<string, Record<string, Operation>>, components: { schemas: Record<string, Shape> } }} Description */

/** @type {Description | undefined} */
let description;

/** @type {Page} */
export const referencePage = {
  concerns: () => false,
  async load() {
    description ??= await get("openapi.json");
    const routes = Object.entries(description?.paths ?? {}).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
    );
    /** @type {(tag: string, title: string) => Child} */
    const group = (tag, title) => card(title, routes.filter((r) => r.tags.includes(tag)).map(route));
    return () => [
      heading(t("API"), h("div.actions", {}, h("a.button", { href: `${busURL}openapi.json` }, "openapi.json"))),
      [group("facts", t("Facts")), group("claws", t("Claws")), group("schemas", t("Schemas")), group("bus", t("Bus")), group("admin", t("Admin"))],
    ];
  },
};

/** @param {Operation & { path: string, method: string }} r */
const route = (r) =>
  h(
    "details.route",
    {},
    h(
      "summary",
      {},
      h("span.badge", { "data-tone": r.method }, r.method.toUpperCase()),
      h("span.mono", {}, r.path),
      h("span.muted", { lang: "en" }, r.summary),
      h(
        "span.extra",
        {},
        r.security.flatMap((needed) => needed.key.map((role) => h("span.chip", {}, word(role)))),
      ),
    ),
    properties([
      [t("Parameters"), r.parameters.map((p) => h("p", {}, h("code", {}, p.name), " ", p.description))],
      [t("Request"), body(r.requestBody)],
      [t("Answer"), body(r.responses["200"])],
    ]),
  );

/** @param {Body} [message] */
function body(message) {
  const shape = message?.content?.["application/json"]?.schema;
  return shape && h("pre", {}, spell(shape, ""));
}

/** Writes a shape as TypeScript would. @type {(shape: Shape, indent: string) => string} */
function spell(shape, indent) {
  const { properties: fields, required, items, enum: choices, type } = description?.components.schemas[shape.$ref?.split("/").pop() ?? ""] ?? shape;
  if (items) return items.enum ? `(${spell(items, indent)})[]` : `${spell(items, indent)}[]`;
  if (!fields) return (choices?.map((choice) => JSON.stringify(choice)) ?? [type ?? "JSON"].flat()).join(" | ");
  const lines = Object.entries(fields).map(
    ([name, field]) => `${indent}  ${name}${required?.includes(name) ? "" : "?"}: ${spell(field, `${indent}  `)}\n`,
  );
  return `{\n${lines.join("")}${indent}}`;
}
