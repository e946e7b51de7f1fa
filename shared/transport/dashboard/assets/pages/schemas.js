import { get, getText, path } from "../api.js";
import { h } from "../dom.js";
import { card, empty, heading, table } from "../parts/layout.js";
import { href } from "../place.js";
import { jsonBlock, member } from "../text/json.js";
import { phrase, t } from "../text/language.js";

/** @type {Page} */
export const schemasPage = {
  concerns: () => false,
  async load({ id, query }) {
    /** @type {Map<string, string[]>} */
    const versions = new Map(Object.entries(await get("schemas")));
    const type = id || [...versions.keys()][0];
    if (!type) {
      const hint = () =>
        phrase("An admin registers one with {0}. The bus then checks each payload of that type.", h("code", {}, "PUT /schemas/{type}"));
      return () => [heading(t("Schemas")), h("section.card", {}, empty(t("No schemas yet"), hint()))];
    }
    const text = await getText(path`schemas/${type}?version=${query.get("version") ?? ""}`);
    /** @type {Schema} */
    const schema = JSON.parse(text);
    const source = jsonBlock(member(text, "schema"));
    const typeLinks = () =>
      [...versions.keys()].map((name) => h("a.mono", { href: href("schemas", name), "aria-current": name === type && "true" }, name));
    const versionLinks = () =>
      (versions.get(type) ?? []).map((version) =>
        h("a", { href: href("schemas", type, { version }), "aria-current": version === schema.version && "true" }, version),
      );
    return () => [
      heading(t("Schemas")),
      h(
        "div.browse",
        {},
        h("div.card.menu", {}, typeLinks()),
        h("div", {}, card(type, fields(schema), h("div.segments", {}, versionLinks())), card("JSON Schema", source())),
      ),
    ];
  },
};

/** @param {Schema} schema */
const fields = (schema) => [
  schema.description && h("p.note", {}, schema.description),
  table(schema.fields, (f) => f.name, [
    [t("Field"), (f) => h("span.mono", {}, f.name)],
    [t("Type"), (f) => f.type],
    [t("Required"), (f) => f.required && t("Yes")],
    [t("Description"), (f) => f.description, "wide extra"],
  ]),
];
