import { get, getPage, path } from "../api.js";
import { h } from "../dom.js";
import { isolateButton, restoreButton } from "../parts/actions.js";
import { factTable } from "../parts/facttable.js";
import { badge, chips, clawName, factLink, reliability, resting, slots, when } from "../parts/labels.js";
import { card, empty, heading, properties, table } from "../parts/layout.js";
import { href } from "../place.js";
import { dateAndTime } from "../text/format.js";
import { t } from "../text/language.js";
import { word } from "../text/words.js";

/** @type {Page} */
export const clawPage = {
  concerns: ({ fact, claw_id }, { id }) => claw_id === id || fact?.source_claw_id === id || Boolean(fact?.attempt && !fact.claimed_by),
  async load({ id }) {
    /** @type {[Claw, { activity: Action[] }]} */
    const [claw, { activity }] = await Promise.all([get(path`claws/${id}`), get(path`claws/${id}/activity?limit=20`)]);
    const held = claw.held_claims > 0 ? (await getPage("facts", { state: "claimed", claimed_by: id, limit: "20" })).items : [];
    /** @type {(label: string, parameter: string) => Child} */
    const listLink = (label, parameter) => h("a", { href: href("facts", "", { [parameter]: id }) }, label);
    return () => [
      heading(h("span.name", {}, clawName(id)), badge(claw.state), h("div.actions", {}, restoreButton(claw), isolateButton(claw))),
      card(t("Claims"), held.length > 0 ? factTable(held) : empty(t("It holds no claim")), listLink(t("All that it worked on"), "claimed_by")),
      h(
        "div.split",
        {},
        card(t("Activity"), actions(activity), listLink(t("All that it published"), "source_claw_id")),
        h("div", {}, card(t("Details"), details(claw)), card(t("Filter"), filter(claw.acceptance_filter))),
      ),
    ];
  },
};

/** @param {Action[]} activity */
const actions = (activity) =>
  table(activity, (a) => a.timestamp + a.action, [
    [t("Action"), (a) => badge(a.action, word(a.action))],
    [t("Fact"), (a) => a.fact_id && factLink(a.fact_id, a.detail || undefined), "wide"],
    [t("Time"), (a) => when(a.timestamp), "number"],
  ]);

/** @param {Claw} claw */
const details = (claw) =>
  properties([
    [t("ID"), h("span.mono.whole", {}, claw.claw_id)],
    [t("Description"), claw.description],
    [t("Claims"), slots(claw)],
    [t("Resting"), resting(claw.resting)],
    [t("Reliability"), reliability(claw)],
    [t("Error count"), `${claw.transmit_error_counter} / 256`],
    [t("Sockets"), claw.sockets],
    [t("Last heard"), when(claw.last_heartbeat)],
    [t("Connected"), dateAndTime(claw.connected_at)],
  ]);

/** It goes by the fields' own names, which are what its owner must edit. @param {Filter} fields */
const filter = (fields) => h("div.filter", {}, properties(Object.entries(fields).map(([name, value]) => [name, chips([value].flat().map(String))])));
