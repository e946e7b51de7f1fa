import { h } from "../dom.js";
import { href } from "../place.js";
import { number, roughDuration } from "../text/format.js";
import { phrase, t } from "../text/language.js";
import { redispatchButton, restoreButton } from "./actions.js";
import { icon } from "./icons.js";
import { badge, clawLink, factLink, remark, when } from "./labels.js";
import { card } from "./layout.js";

const mostOfAKind = 4;

export const deadLettersLink = href("facts", "", { state: "dead", only_tasks: "true" });

/** @type {(key: string, mark: Child, subject: Child, detail: Child, action?: Child) => Child} */
const item = (key, mark, subject, detail, action) => h("li", { "data-key": key }, mark, h("div", {}, subject, h("p.muted", {}, detail)), action);

/** @type {<T>(all: T[], total: number, link: string, show: (one: T) => Child) => Child[]} */
function some(all, total, link, show) {
  const rest = total - Math.min(all.length, mostOfAKind);
  const more = all.length > 0 && rest > 0 && h("li.more", { "data-key": link }, h("a", { href: link }, t("{0} more", number(rest))));
  return [...all.slice(0, mostOfAKind).map(show), more].filter(Boolean);
}

/** @type {(overview: Overview, dead: Fact[]) => Child} */
export function attention({ queues, lapsing, isolated, dead_letters }, dead) {
  const stranded = queues.filter((queue) => queue.cause === "stranded");
  const resting = queues.filter((queue) => queue.cause === "all_resting");
  const items = [
    ...some(stranded, stranded.length, href("facts", "", { state: "published", only_tasks: "true" }), (queue) =>
      item(
        queue.fact_id,
        badge("stranded", t("No taker")),
        factLink(queue.fact_id, queue.fact_type),
        t("{0} waiting, the first for {1}. No live claw matches.", number(queue.depth), roughDuration(queue.wait_seconds)),
      ),
    ),
    ...some(resting, resting.length, href("facts", "", { state: "published" }), (queue) =>
      item(
        queue.fact_id,
        badge("all_resting"),
        factLink(queue.fact_id, queue.fact_type),
        t("{0} waiting, the first for {1}. Every claw that matches is resting.", number(queue.depth), roughDuration(queue.wait_seconds)),
      ),
    ),
    ...some(lapsing, lapsing.length, href("facts", "", { state: "claimed" }), (claim) =>
      item(
        claim.fact_id,
        badge("degraded", t("Lapsing")),
        factLink(claim.fact_id, claim.fact_type),
        phrase("The claim of {0} lapses {1}.", clawLink(claim.claw_id), when(claim.lapses_at)),
      ),
    ),
    ...some(isolated, isolated.length, href("claws"), (claw) =>
      item(claw.claw_id, badge("isolated"), clawLink(claw.claw_id), t("It cannot publish, claim or vote."), restoreButton(claw)),
    ),
    ...some(dead, dead_letters, deadLettersLink, (fact) =>
      item(
        fact.fact_id,
        badge("dead"),
        factLink(fact.fact_id, fact.fact_type),
        [when(fact.state_since), " · ", remark(fact)],
        redispatchButton(fact),
      ),
    ),
  ];
  return card(t("Needs attention"), items.length > 0 ? h("ul.attention", {}, items) : h("p.calm", {}, icon("check"), t("Nothing is stuck.")));
}
