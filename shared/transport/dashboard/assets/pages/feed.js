import { h, withFields } from "../dom.js";
import { icon } from "../parts/icons.js";
import { badge, clawLink, factLink, remark } from "../parts/labels.js";
import { empty, heading, searchBox, table } from "../parts/layout.js";
import { go, href } from "../place.js";
import { screen, togglePause } from "../screen.js";
import { names } from "../session.js";
import { number, timeOfDay } from "../text/format.js";
import { t } from "../text/language.js";
import { word } from "../text/words.js";

const mostKept = 2000;
const mostShown = 60;

/** @typedef {{ serial: number, time: number, type: string, factID: string, factType: string, claw: string, detail: BusEvent["detail"] }} Entry */

/** Oldest first. An entry keeps no payload. @type {Entry[]} */
const entries = [];
let heard = 0;

/** Notes an event, on whichever page the user is. @param {BusEvent} event */
export function record({ event_type: type, timestamp: time, fact, claw_id, detail }) {
  const claw = claw_id ?? (type === "fact_available" ? fact?.source_claw_id : "") ?? "";
  const said = fact && ["fact_changed", "fact_dead"].includes(type) ? remark(fact) : detail;
  entries.push({
    serial: ++heard,
    time,
    type: fact && type === "fact_changed" ? changeOf(fact) : type,
    factID: fact?.fact_id ?? "",
    factType: fact?.fact_type ?? "",
    claw,
    detail: said,
  });
  if (entries.length > 2 * mostKept) entries.splice(0, mostKept);
}

/** Says more of a change that has no event of its own, where the fact tells. @param {Fact} fact */
function changeOf({ state, attempt, dead_reason }) {
  if (state === "created") return attempt > 0 ? "fail" : state;
  return dead_reason === "ttl_expired" ? "expired" : "fact_changed";
}

/** What was there when the feed was paused. @type {Entry[] | undefined} */
let held;

/** @type {Page} */
export const feedPage = {
  concerns: (event) => !event.fact, // for a new claw's name
  async load({ query }) {
    const search = query.get("search") ?? "";
    /** @param {Entry} entry */
    const fits = (entry) => !search || [entry.factType, entry.factID, names.get(entry.claw) ?? ""].some((text) => text.includes(search));
    const apply = withFields((fields) => go(href("feed", "", fields)));
    return () => {
      held = screen.paused ? (held ?? [...entries]) : undefined;
      const shown = (held ?? entries).filter(fits).slice(-mostShown).reverse();
      return [
        heading(
          t("Feed"),
          held && h("span.muted", {}, t("{0} new", number(heard - (held.at(-1)?.serial ?? 0)))),
          h(
            "form.inline",
            { onsubmit: apply, onchange: apply },
            searchBox(t("Type, ID or claw"), search),
            h("button", { type: "button", onclick: togglePause }, icon(held ? "resume" : "pause"), held ? t("Resume") : t("Pause")),
          ),
        ),
        h("section.card.feed", {}, shown.length > 0 ? entryTable(shown) : empty(t("Listening…"), t("Events appear here while this tab is in view."))),
      ];
    };
  },
};

/** @param {Entry["detail"]} detail */
const describe = (detail) =>
  typeof detail === "object" ? `${word(detail.old_state || "connect")} → ${word(detail.new_state) || t("Retired")}` : detail;

/** @param {Entry[]} rows */
const entryTable = (rows) =>
  table(rows, (e) => String(e.serial), [
    [t("Time"), (e) => h("time.muted", {}, timeOfDay(e.time))],
    [t("Event"), (e) => badge(e.type)],
    [t("Subject"), (e) => (e.factID ? factLink(e.factID, e.factType) : clawLink(e.claw))],
    [t("Claw"), (e) => e.factID && clawLink(e.claw), "extra"],
    [t("Details"), (e) => h("span.muted", {}, describe(e.detail)), "extra"],
  ]);
