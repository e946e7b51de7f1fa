import { getPage, isRefusal, messageOf } from "../api.js";
import { h, withFields } from "../dom.js";
import { factTable } from "../parts/facttable.js";
import { clawName, stateWord } from "../parts/labels.js";
import { checkbox, empty, field, heading, select } from "../parts/layout.js";
import { go, href } from "../place.js";
import { names } from "../session.js";
import { t } from "../text/language.js";
import { states } from "./board.js";

/** The page's query is that of GET /facts. @type {Page} */
export const factsPage = {
  concerns: (event) => Boolean(event.fact),
  async load({ query }) {
    const asked = Object.fromEntries(query);
    /** @type {{ items: Fact[], next: string, problem?: string }} */
    const { items, next, problem } = await getPage("facts", { limit: "50", ...asked }).catch((error) => {
      if (!isRefusal(error, "invalid")) throw error;
      return { items: [], next: "", problem: messageOf(error) }; // beside the filters, where it can be mended
    });
    const nothing = () =>
      query.size > 0 ? empty(t("No fact fits"), problem ?? h("a", { href: href("facts") }, t("Clear the filters"))) : empty(t("No facts yet"));
    const jump = withFields(({ id }) => go(href("facts", id)));
    return () => [
      heading(
        t("Facts"),
        h("form.inline", { onsubmit: jump }, h("input.mono", { name: "id", placeholder: t("Go to a fact's ID"), "aria-label": t("ID") })),
      ),
      filters(query),
      h("section.card", {}, items.length > 0 ? factTable(items) : nothing()),
      h(
        "div.pager",
        {},
        asked.cursor && h("a.button", { href: href("facts", "", { ...asked, cursor: "" }) }, t("Newest")),
        next && h("a.button", { href: href("facts", "", { ...asked, cursor: next }), "data-key": "older" }, t("Older")),
      ),
    ];
  },
};

/** @param {URLSearchParams} query */
function filters(query) {
  const apply = withFields((fields) => go(href("facts", "", fields)));
  /** @type {(name: string, attributes?: Record<string, string | number>) => Child} */
  const input = (name, attributes) => h("input.mono", { name, value: query.get(name) ?? "", ...attributes });
  /** @type {(name: string, values: string[], label: (value: string) => string) => Child} */
  const choice = (name, values, label) => {
    const all = [...new Set([...values, ...query.getAll(name)])];
    return select(name, [["", t("Any")], ...all.map((value) => /** @type {[string, string]} */ ([value, label(value)]))], query.get(name) ?? "");
  };
  const clawIDs = [...names].sort(([, a], [, b]) => (a < b ? -1 : 1)).map(([id]) => id);
  return h(
    "form.filters",
    { onsubmit: apply, onchange: apply },
    field(t("Type"), input("fact_type", { placeholder: "code.*" })),
    field(
      t("State"),
      choice("state", [...states, "expired"], (state) => stateWord(state, query.get("only_tasks") === "true")),
    ),
    field(t("Publisher"), choice("source_claw_id", clawIDs, clawName)),
    field(t("Holder"), choice("claimed_by", clawIDs, clawName)),
    field(t("Parent"), input("parent_fact_id")),
    field(t("Least confidence"), input("min_confidence", { type: "number", min: 0, max: 1, step: "any" })),
    checkbox("only_tasks", t("Only tasks"), query.get("only_tasks") === "true"),
    checkbox("exclude_superseded", t("Hide superseded"), query.get("exclude_superseded") === "true"),
    h("button", { hidden: true }),
  );
}
