// The small things that every page shows alike.

import { h } from "../dom.js";
import { noType } from "../operator.js";
import { href } from "../place.js";
import { names, now } from "../session.js";
import { dateAndTime, roughDuration } from "../text/format.js";
import { phrase, t } from "../text/language.js";
import { word } from "../text/words.js";

/** @param {Fact} fact */
export const isTask = (fact) => fact.mode === "exclusive" && ["request", "observation"].includes(fact.semantic_kind);

/** @param {Fact} fact */
export const hasEnded = (fact) => ["resolved", "dead"].includes(fact.state);

/** When the bus accepted a fact. Its created_at is only the publisher's word. @param {Fact} fact */
export const acceptedAt = (fact) => fact.sequence_number / 1e6;

/** @type {(tone: string, label?: string) => Child} */
export const badge = (tone, label = word(tone)) => h("span.badge", { "data-tone": tone }, label);

/** @param {Fact} fact */
export const grewOld = (fact) => !isTask(fact) && fact.dead_reason === "ttl_expired";

/** @param {Fact} fact */
export const diedOfFailure = (fact) => ["attempts_exhausted", "rejected"].includes(fact.dead_reason);

/** A published fact waits for somebody only if it is a task. @type {(state: string, onlyTasks: boolean) => string} */
export const stateWord = (state, onlyTasks) => (state === "published" && !onlyTasks ? t("Published") : word(state));

/** Nobody is waited for by a fact that is no task, and its expiry is no fault. @param {Fact} fact */
export function stateBadge(fact) {
  if (!isTask(fact) && fact.state === "published") return badge("note", t("Published"));
  if (grewOld(fact)) return badge("expired");
  return badge(fact.state);
}

/**
 * Facts of one age start alike, so the end tells them apart.
 * @param {string} id
 */
export const shortID = (id) => id.slice(-8);

/** Lets a line end after a dot, and not in the middle of a word. @param {string} text */
const breakable = (text) => text.split(/(?<=\.)/).map((part) => [part, h("wbr")]);

/** @type {(id: string, label?: string) => Child} */
export const factLink = (id, label = shortID(id)) => h("a.mono", { href: href("facts", id) }, breakable(label));

/** @param {string} id */
export const clawName = (id) => names.get(id) || shortID(id);

/** @param {string | null | undefined} id */
export const clawLink = (id) => id && h("a.name", { href: href("claws", id) }, clawName(id));

/** @param {string[]} words */
export const chips = (words) => words.map((text) => h("span.chip", {}, text));

/** @param {Filter} filter */
export function interests(filter) {
  if (filter.fact_type_patterns.includes(noType)) return h("span.muted", {}, t("Only publishes"));
  const words = [...filter.capability_offer, ...filter.domain_interests.map((tag) => `#${tag}`), ...filter.fact_type_patterns];
  return words.length > 0 ? chips(words) : h("span.muted", {}, t("Everything"));
}

/** A time as its distance from now. @param {number} seconds */
export function when(seconds) {
  const age = now() - seconds;
  const text = Math.abs(age) < 1 ? t("just now") : t(age > 0 ? "{0} ago" : "in {0}", roughDuration(Math.abs(age)));
  return h("time", { title: dateAndTime(seconds) }, text);
}

/** @type {(share: number, tone: string, label: string) => Child} */
export const meter = (share, tone, label) =>
  h("span.meter", { "data-tone": tone }, h("span.track", {}, h("span", { style: `width: ${Math.min(share, 1) * 100}%` })), label);

/** @param {Pick<Claw, "held_claims" | "max_concurrent_claims">} claw */
export const slots = ({ held_claims: held, max_concurrent_claims: most }) => meter(held / most, "claimed", `${held} / ${most}`);

/** @param {Claw} claw */
export function reliability({ reliability_score: score }) {
  return meter(score, score > 0.9 ? "active" : score > 0.5 ? "degraded" : "isolated", `${Math.round(score * 100)}%`);
}

/** Why a claw is given no work, or only a little. @param {Rest | undefined} rest */
export const resting = (rest) =>
  rest && [badge(rest.outcome), " ", rest.until > now() && phrase("Next try {0}", when(rest.until)), h("p.remark", {}, rest.error)];

/** The one line that says most about where a fact stands. @param {Fact} fact */
export function remark(fact) {
  if (fact.state === "claimed") return fact.progress;
  if (fact.state === "resolved") return "";
  if (diedOfFailure(fact)) return fact.last_error || word(fact.dead_reason);
  if (fact.state === "dead") return isTask(fact) ? word(fact.dead_reason) : "";
  return fact.last_error;
}
