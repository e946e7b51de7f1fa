import { h, withFields } from "../dom.js";
import { badge, clawLink, interests, reliability, resting, slots, when } from "../parts/labels.js";
import { empty, heading, searchBox, table } from "../parts/layout.js";
import { welcome } from "../parts/welcome.js";
import { go, href } from "../place.js";
import { claws, forgetClaws } from "../session.js";
import { number } from "../text/format.js";
import { t } from "../text/language.js";

const order = ["isolated", "degraded", "active", "offline"];
const mostRows = 200;

/** @type {Page} */
export const clawsPage = {
  concerns: (event) => event.event_type !== "fact_progress",
  async load({ query }) {
    forgetClaws();
    const all = await claws();
    if (all.length === 0) return () => [heading(t("Claws")), welcome()];
    const search = query.get("search") ?? "";
    /** @param {Claw} claw */
    const fits = ({ name, claw_id, acceptance_filter: f }) =>
      [name, claw_id, f.capability_offer, f.domain_interests, f.fact_type_patterns].join().toLowerCase().includes(search.toLowerCase());
    const found = all
      .filter(fits)
      .sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state) || Math.sign(b.sockets) - Math.sign(a.sockets) || a.name.localeCompare(b.name));
    const apply = withFields((fields) => go(href("claws", "", fields)));
    return () => [
      heading(t("Claws"), h("form.inline", { onsubmit: apply, onchange: apply }, searchBox(t("Name or capability"), search))),
      h(
        "section.card",
        {},
        found.length > 0 ? clawTable(found.slice(0, mostRows)) : empty(t("No claw fits")),
        found.length > mostRows && h("p.note", {}, t("{0} more", number(found.length - mostRows))),
      ),
    ];
  },
};

/** @param {Claw[]} rows */
const clawTable = (rows) =>
  table(rows, (c) => c.claw_id, [
    [t("State"), (c) => badge(c.state)],
    [
      t("Claw"),
      (c) => [clawLink(c.claw_id), c.description && h("p.remark", {}, c.description), c.resting && h("div", {}, resting(c.resting))],
      "wide",
    ],
    [t("Interests"), (c) => interests(c.acceptance_filter), "wide extra"],
    [t("Claims"), slots],
    [t("Reliability"), reliability, "extra"],
    [t("Sockets"), (c) => c.sockets, "number extra"],
    [t("Last heard"), (c) => when(c.last_heartbeat), "number extra"],
  ]);
