import { get, getPage } from "../api.js";
import { h } from "../dom.js";
import { attention, deadLettersLink } from "../parts/attention.js";
import { loadPlots, rangeChoice } from "../parts/history.js";
import { badge, chips } from "../parts/labels.js";
import { card, empty, heading, table } from "../parts/layout.js";
import { welcome } from "../parts/welcome.js";
import { href } from "../place.js";
import { claws } from "../session.js";
import { number, roughDuration } from "../text/format.js";
import { t } from "../text/language.js";

const mostQueues = 10;

/** @type {Page} */
export const overviewPage = {
  concerns: () => true,
  async load(place) {
    /** @type {[Overview, { items: Fact[] }, () => Child, Claw[]]} */
    const [overview, dead, plots, fleet] = await Promise.all([
      get("overview"),
      getPage("facts", { state: "dead", only_tasks: "true", limit: "3" }),
      loadPlots(place),
      claws(),
    ]);
    const isEmpty = fleet.length === 0 && (await getPage("facts", { limit: "1" })).items.length === 0;
    if (isEmpty) return () => [heading(t("Overview")), welcome()];
    return () => [
      heading(t("Overview"), rangeChoice(place)),
      tiles(overview, fleet),
      overview.partial && h("p.muted", {}, t("There is more than one look may read, so some counts are too low.")),
      plots(),
      h("div.halves", {}, attention(overview, dead.items), queues(overview.queues)),
    ];
  },
};

/** @type {(overview: Overview, fleet: Claw[]) => Child} */
function tiles(overview, fleet) {
  /** @type {(tone: string, label: string, count: number, detail: string, link: string) => Child} */
  const tile = (tone, label, count, detail, link) =>
    h(
      "a.card.tile",
      { href: link },
      h("span", {}, h("span.dot", { "data-tone": tone }), label),
      h("strong", {}, number(count)),
      h("span.muted", {}, detail),
    );
  const longest = Math.max(...overview.queues.map((queue) => queue.wait_seconds));
  const waitDetail = overview.waiting > 0 ? t("longest for {0}", roughDuration(longest)) : t("no backlog");
  return h(
    "div.tiles",
    {},
    tile("published", t("Waiting"), overview.waiting, waitDetail, href("facts", "", { state: "published", only_tasks: "true" })),
    tile(
      "claimed",
      t("Running"),
      overview.running,
      t("{0} about to lapse", number(overview.lapsing.length)),
      href("facts", "", { state: "claimed" }),
    ),
    tile("dead", t("Dead letters"), overview.dead_letters, t("died undone"), deadLettersLink),
    tile("active", t("Live claws"), overview.live_claws, t("of {0} registered", number(fleet.length)), href("claws")),
  );
}

/** @param {Queue[]} all */
function queues(all) {
  if (all.length === 0) return card(t("Queues"), empty(t("No task is waiting")));
  /** @param {Queue} queue */
  const name = (queue) => [
    h("a.mono", { href: href("facts", "", { fact_type: queue.fact_type, state: "published" }) }, queue.fact_type),
    h("span.extra", {}, " ", chips([...queue.need_capabilities, ...queue.domain_tags.map((tag) => `#${tag}`)]), " ", queue.group),
  ];
  return card(t("Queues"), [
    table(all.slice(0, mostQueues), (q) => [q.fact_type, q.need_capabilities, q.domain_tags, q.group].join(), [
      [t("Type"), name, "wide"],
      [t("Waiting"), (q) => number(q.depth), "number"],
      [t("For"), (q) => roughDuration(q.wait_seconds), "number extra"],
      [t("Why"), (q) => h("a", { href: href("facts", q.fact_id) }, badge(q.cause))],
    ]),
    all.length > mostQueues && h("p.note", {}, t("{0} more", number(all.length - mostQueues))),
  ]);
}
