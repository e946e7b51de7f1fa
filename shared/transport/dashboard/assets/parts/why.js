import { h } from "../dom.js";
import { duration, number } from "../text/format.js";
import { phrase, t } from "../text/language.js";
import { word } from "../text/words.js";
import { badge, clawLink, factLink, interests, resting, slots, when } from "./labels.js";
import { card, table } from "./layout.js";

/** @type {(why: Why, fact: Fact) => Child} */
function explanation(why, fact) {
  const until = when(why.until ?? 0);
  const limit = why.limit;
  const capability = h("code", {}, limit?.capability);
  switch (why.cause) {
    case "inputs":
      return phrase(
        "It waits for these facts to be resolved: {0}",
        why.awaits.map((id) => [factLink(id), " "]),
      );
    case "question":
      return phrase(
        "It waits for a person to answer: {0}",
        why.questions?.map((id) => [factLink(id), " "]),
      );
    case "subtasks":
      return phrase(
        "It waits for these facts to end: {0}",
        why.awaits.map((id) => [factLink(id), " "]),
      );
    case "retry":
      return phrase("Attempt {0} failed or put it off. It is published again {1}.", fact.attempt, until);
    case "delay":
      return phrase("Its publisher asked for a delay. It is published {0}.", until);
    case "offered":
      return phrase("It is offered to {0}, whose turn ends {1}.", clawLink(why.offered_to), until);
    case "unclaimed":
      return t("A claw that matches has a free slot, and has not claimed it yet.");
    case "all_busy":
      return t("Every live claw that matches is busy with other work.");
    case "all_resting":
      return t("Every live claw that matches is resting, because its back end is throttled or unavailable.");
    case "paused":
      return phrase("{0} is paused. An admin lifts that with {1}.", capability, h("code", {}, `factbus resume ${limit?.capability}`));
    case "rate_limit":
      return phrase("The rate of {0} is limited: one task starts every {1}.", capability, limit && duration(1 / limit.starts_per_second));
    case "concurrency_limit":
      return phrase("{0} is at its limit of {1} at once.", capability, limit?.running);
    case "group_limit":
      return phrase("Its group is at the limit of {0}, which is {1} at once.", capability, limit?.concurrency_per_group);
    case "minute_token_limit":
      return phrase("{0} has used its {1} tokens a minute. Tasks start again {2}.", capability, number(limit?.tokens_per_minute ?? 0), until);
    case "day_token_limit":
      return phrase("{0} has used its {1} tokens a day. Tasks start again {2}.", capability, number(limit?.tokens_per_day ?? 0), until);
    default:
      return t("No live claw can take it. Start one that matches, or mend what stops those below.");
  }
}

/** @type {(verdict: Verdict, fact: Fact) => Child} */
function obstacle({ obstacle, filter, resting: rest }, fact) {
  switch (obstacle) {
    case "":
      return badge("active", t("Could take it"));
    case "no_slot":
      return badge("all_busy", t("No free slot"));
    case "resting":
      return resting(rest);
    case "isolated":
    case "offline":
      return badge(obstacle);
    case "cooling_down":
      return h("span.muted", {}, t("The plugin has left this task, and ignores it for five minutes"));
    case "own_task":
      return h("span.muted", {}, t("The plugin ignores a task that it published"));
    case "not_listening":
      return h("span.muted", {}, t("Has no socket, and has never claimed"));
    case "no_interest":
      return h("span.muted", {}, t("Shares no capability, tag or type"));
  }
  const ours = {
    priority_range: fact.effective_priority,
    exclude_superseded: word("superseded"),
    min_epistemic_rank: word(fact.epistemic_state),
    min_confidence: fact.effective_confidence,
    subject_key_patterns: fact.subject_key,
    domain_interests: JSON.stringify(fact.domain_tags),
    fact_type_patterns: fact.fact_type,
    capability_offer: JSON.stringify(fact.need_capabilities),
    modes: fact.mode,
    semantic_kinds: fact.semantic_kind,
  }[obstacle];
  const gate = h("code", {}, `${obstacle}: ${JSON.stringify(filter[obstacle])}`);
  return [badge("degraded", t("Gate")), " ", phrase("{0}, and the fact has {1}", gate, h("code", {}, ours))];
}

/** @type {(why: Why, fact: Fact) => Child} */
export function whyCard(why, fact) {
  if (why.cause === "not_waiting" || why.cause === "no_task") return null;
  /** @param {Verdict[]} verdicts */
  const list = (verdicts) =>
    verdicts.length > 0 &&
    table(verdicts, (v) => v.claw_id, [
      [t("Claw"), (v) => clawLink(v.claw_id)],
      [t("Verdict"), (v) => obstacle(v, fact), "wide"],
      [t("Interests"), (v) => interests(v.filter), "extra"],
      [t("Claims"), slots, "extra"],
    ]);
  const { near = [], far = [] } = Object.groupBy(why.claws, (v) => (["no_interest", "not_listening"].includes(v.obstacle) ? "far" : "near"));
  return card(t("Why it waits"), [
    h("p.banner", { "data-tone": why.cause === "stranded" ? "dead" : "published" }, explanation(why, fact)),
    list(near),
    far.length > 0 && h("details", { open: near.length === 0 }, h("summary", {}, t("Claws that do other work: {0}", number(far.length))), list(far)),
    why.more_claws > 0 && h("p.note", {}, t("{0} more", number(why.more_claws))),
  ]);
}
