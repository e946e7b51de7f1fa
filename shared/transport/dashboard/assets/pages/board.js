import { getPage } from "../api.js";
import { h, withFields } from "../dom.js";
import { clawName, remark, stateWord, when } from "../parts/labels.js";
import { checkbox, heading } from "../parts/layout.js";
import { go, href } from "../place.js";
import { t } from "../text/language.js";
export const states = ["created", "published", "claimed", "resolved", "dead"];
const cardsInColumn = 12;

/** @type {Page} */
export const boardPage = {
  concerns: (event) => Boolean(event.fact),
  async load({ query }) {
    const filter = { fact_type: query.get("fact_type") ?? "", only_tasks: query.has("all") ? "" : "true" };
    const columns = await Promise.all(
      states.map(async (state) => ({ state, ...(await getPage("facts", { ...filter, state, limit: String(cardsInColumn) })) })),
    );
    const apply = withFields((fields) => go(href("board", "", fields)));
    return () => [
      heading(
        t("Board"),
        h(
          "form.inline",
          { onsubmit: apply, onchange: apply },
          h("input.mono", { name: "fact_type", value: filter.fact_type, placeholder: t("Type, such as code.*"), "aria-label": t("Type") }),
          checkbox("all", t("Also facts that are not tasks"), query.has("all")),
        ),
      ),
      h(
        "div.board",
        {},
        columns.map(({ state, items, next }) =>
          column(state, stateWord(state, !query.has("all")), items, Boolean(next), href("facts", "", { ...filter, state })),
        ),
      ),
    ];
  },
};

/** @type {(state: string, title: string, facts: Fact[], hasMore: boolean, listLink: string) => Child} */
const column = (state, title, facts, hasMore, listLink) =>
  h(
    "section",
    { "aria-label": title },
    h("h2", {}, h("span.dot", { "data-tone": state }), title, h("span.muted", {}, facts.length, hasMore && "+")),
    facts.map(factCard),
    facts.length > 0 && h("a.all", { href: listLink }, t("Show all")),
  );

/** @param {Fact} fact */
const factCard = (fact) =>
  h(
    "a.card",
    { href: href("facts", fact.fact_id), "data-key": fact.fact_id },
    h("span.mono", {}, fact.fact_type),
    remark(fact) && h("p.remark", {}, remark(fact)),
    h("footer", {}, h("span.name", {}, clawName(fact.claimed_by ?? fact.source_claw_id)), when(fact.state_since)),
  );
