import { h } from "../dom.js";
import { href } from "../place.js";
import { now } from "../session.js";
import { duration } from "../text/format.js";
import { t } from "../text/language.js";
import { word } from "../text/words.js";
import { acceptedAt, clawName, diedOfFailure, hasEnded, isTask } from "./labels.js";
import { card } from "./layout.js";
import { legend } from "./plot.js";

/** @typedef {{ from: number, to: number, tone: string }} Span */

/** A fact's life: its wait, and its latest attempt if that still counts. What nobody works on is a moment. @type {(fact: Fact) => Span[]} */
function spans(fact) {
  const [from, to] = [acceptedAt(fact), hasEnded(fact) ? fact.state_since : now()];
  const claimed = fact.claimed_by || diedOfFailure(fact) ? fact.claimed_at : null;
  if (claimed)
    return [
      { from, to: claimed, tone: "published" },
      { from: claimed, to, tone: fact.state },
    ];
  if (!isTask(fact)) return [{ from, to: from, tone: "note" }];
  if (fact.state === "dead")
    return [
      { from, to, tone: "published" },
      { from: to, to, tone: "dead" },
    ];
  return [{ from, to, tone: fact.state }];
}

/** Puts each fact under its nearest ancestor that is still kept. @param {Fact[]} facts the top first, and then by age */
function outline(facts) {
  const kept = new Set(facts.map((fact) => fact.fact_id));
  const under = Map.groupBy(facts, (fact) => fact.causation_chain.findLast((id) => kept.has(id)));
  /** @type {(id: string | undefined, depth: number) => { fact: Fact, depth: number, life: Span[] }[]} */
  const below = (id, depth) => (under.get(id) ?? []).flatMap((fact) => [{ fact, depth, life: spans(fact) }, ...below(fact.fact_id, depth + 1)]);
  return below(undefined, 0);
}

/** @type {(tree: { items: Fact[], next: string }, currentID: string) => Child} */
export function timeline(tree, currentID) {
  const rows = outline(tree.items);
  const times = rows.flatMap((row) => row.life.flatMap((span) => [span.from, span.to]));
  const start = Math.min(...times);
  const length = Math.max(Math.max(...times) - start, 0.004);
  /** @param {number} seconds */
  const percent = (seconds) => `${((100 * Math.max(seconds, 0)) / length).toFixed(2)}%`;

  const lines = rows.map(({ fact, depth, life }) => {
    const bars = life.map(({ from, to, tone }) =>
      h(from === to ? "span.moment" : "span.bar", {
        "data-tone": tone,
        title: from !== to && `${word(tone)} · ${duration(to - from)}`,
        style: `left: ${percent(from - start)}; --length: ${percent(to - from)}`,
      }),
    );
    const took = (life.at(-1)?.to ?? 0) - acceptedAt(fact);
    const tone = life.at(-1)?.tone;
    const mark = h("span.dot", { "data-tone": tone, role: "img", "aria-label": tone === "note" ? t("Published") : word(fact.state) });
    return h(
      "a",
      { href: href("facts", fact.fact_id), "data-key": fact.fact_id, "aria-current": fact.fact_id === currentID && "true" },
      h("span.what", { style: `--depth: ${depth}` }, mark, h("span.mono", {}, fact.fact_type)),
      h("span.by", {}, isTask(fact) ? fact.claimed_by && clawName(fact.claimed_by) : clawName(fact.source_claw_id)),
      h("span.lane", {}, bars),
      h("span.took", {}, took > 0 && duration(took)),
    );
  });
  const axis = h(
    "div.axis",
    {},
    h(
      "span.lane",
      {},
      h("span", {}, 0),
      [0.5, 1].map((share) => h("span", {}, duration(share * length))),
    ),
  );
  const key = ["published", "claimed", "resolved", "dead"].map((tone) => ({ tone, label: word(tone) }));
  const cut = tree.next && h("p.note", {}, t("The tree is larger. These are its first {0} facts.", rows.length));
  return card(t("Timeline"), [h("div.timeline", {}, axis, lines), cut], legend([...key, { tone: "note", label: t("Not a task") }]));
}
