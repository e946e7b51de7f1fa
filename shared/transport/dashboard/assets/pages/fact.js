import { get, getPage, getText, isRefusal, path } from "../api.js";
import { h } from "../dom.js";
import { cancelButton, redispatchButton, voteButtons } from "../parts/actions.js";
import { attemptsCard } from "../parts/attempts.js";
import { acceptedAt, badge, chips, clawLink, factLink, grewOld, stateBadge, when } from "../parts/labels.js";
import { card, heading, properties } from "../parts/layout.js";
import { timeline } from "../parts/timeline.js";
import { whyCard } from "../parts/why.js";
import { dateAndTime } from "../text/format.js";
import { jsonBlock, member } from "../text/json.js";
import { phrase, t } from "../text/language.js";
import { word } from "../text/words.js";

/** @param {Fact} fact */
const rootOf = (fact) => fact.causation_chain[0] ?? fact.fact_id;

/** @type {Fact | undefined} */
let shown;

/** @type {Page} */
export const factPage = {
  // Why a fact waits depends on what every claw is doing.
  concerns: ({ fact }) => !shown || ["created", "published"].includes(shown.state) || (fact !== undefined && rootOf(fact) === rootOf(shown)),
  async load({ id }) {
    /** @type {[string, Why]} */
    const [text, why] = await Promise.all([getText(path`facts/${id}`), get(path`facts/${id}/why`)]);
    /** @type {Fact} */
    const fact = JSON.parse(text);
    const tree = await getPage(path`facts/${rootOf(fact)}/tree`).catch((error) => {
      if (!isRefusal(error, "not_found")) throw error;
      return getPage(path`facts/${id}/tree`); // the root is no longer kept
    });
    const payload = jsonBlock(member(text, "payload"));
    shown = fact;
    return () => [
      heading(h("span.mono", {}, fact.fact_type), stateBadge(fact), h("div.actions", {}, redispatchButton(fact), cancelButton(fact))),
      fact.superseded_by && h("p.banner", { "data-tone": "offline" }, phrase("A later fact supersedes this one: {0}", factLink(fact.superseded_by))),
      whyCard(why, fact),
      timeline(tree, id),
      attemptsCard(fact),
      h(
        "div.split",
        {},
        h("div", {}, card(t("Work"), work(fact)), card(t("Payload"), payload())),
        h("div", {}, card(t("Details"), details(fact)), card(t("Trust"), trust(fact), h("div.actions", {}, voteButtons(fact)))),
      ),
    ];
  },
};

/** @param {Fact} fact */
const work = (fact) =>
  properties([
    [t("State"), [stateBadge(fact), " ", fact.dead_reason && !grewOld(fact) && `${word(fact.dead_reason)} · `, when(fact.state_since)]],
    [t("Holder"), clawLink(fact.claimed_by)],
    [t("Holder's key"), keyName(fact.holder_key)],
    [t("Progress"), fact.progress],
    [t("Lease ends"), fact.lease_expires_at ? when(fact.lease_expires_at) : ""],
    [t("Expires"), fact.expires_at ? when(fact.expires_at) : ""],
    [t("Attempts"), fact.mode === "exclusive" && t("{0} (failure limit: {1})", fact.attempt, fact.max_attempts)],
    [t("Model"), fact.usage?.model],
    [t("Tokens"), fact.usage && t("{0} in, {1} out", fact.usage.input_tokens, fact.usage.output_tokens)],
    [t("Cost"), fact.usage?.cost?.toFixed(4)],
    [t("Budget"), fact.budget && t("{0} of {1} tokens spent", fact.budget.spent_tokens, fact.budget.tokens)],
    [t("Last error"), fact.last_error && h("pre.error", {}, fact.last_error)],
  ]);

/** @param {Fact} fact */
const details = (fact) =>
  properties([
    [t("ID"), h("span.mono.whole", {}, fact.fact_id)],
    [t("Publisher"), clawLink(fact.source_claw_id)],
    [t("Publisher's key"), keyName(fact.source_key)],
    [t("Accepted"), dateAndTime(acceptedAt(fact))],
    [t("Kind"), `${fact.semantic_kind} · ${fact.mode}`],
    [t("Priority"), fact.effective_priority === fact.priority ? fact.priority : t("{0}, aged from {1}", fact.effective_priority, fact.priority)],
    [t("Capabilities needed"), chips(fact.need_capabilities)],
    [t("Group"), fact.group],
    [t("Domain tags"), chips(fact.domain_tags)],
    [t("Subject"), fact.subject_key],
    [t("Idempotency key"), fact.idempotency_key],
    [t("Parent"), fact.parent_fact_id && factLink(fact.parent_fact_id)],
    [t("Inputs"), fact.after.map((input) => [factLink(input), " "])],
    [t("Supersedes"), fact.supersedes && factLink(fact.supersedes)],
  ]);

/** @param {KeyName} [key] */
const keyName = (key) => key && h("span", { title: key.key_id }, key.name || key.key_id);

/** @param {Fact} fact @param {string[]} ids */
const voters = ({ vote_keys: keys }, ids) => ids.map((id, i) => [i > 0 && ", ", clawLink(id), keys?.[id] && [" (", keyName(keys[id]), ")"]]);

/** @param {Fact} fact */
const trust = (fact) =>
  properties([
    [t("State"), badge(fact.epistemic_state)],
    [t("Confidence"), fact.effective_confidence],
    [t("Corroborated by"), voters(fact, fact.corroborations)],
    [t("Contradicted by"), voters(fact, fact.contradictions)],
  ]);
