import { messageOf, post } from "../api.js";
import { h } from "../dom.js";
import { asClaw } from "../operator.js";
import { go, href } from "../place.js";
import { now } from "../session.js";
import { t } from "../text/language.js";
import { openDialog } from "./dialog.js";
import { field, select } from "./layout.js";

/** @type {(name: string, values: string[]) => Child} */
const choice = (name, values) =>
  select(
    name,
    values.map((value) => [value, value]),
  );

/** @param {string} [text] */
const list = (text) =>
  text
    ?.split(/[,，、]/)
    .map((item) => item.trim())
    .filter(Boolean);

export function openPublish() {
  const openedAt = now(); // as created_at, it makes a second try after a lost answer a resend, and no second fact
  openDialog({
    title: t("Publish a fact"),
    verb: t("Publish"),
    done: t("The fact is published."),
    body: [
      field(t("Type"), h("input.mono", { name: "fact_type", required: true, placeholder: "code.review.needed", autocapitalize: "off" })),
      field(t("Payload"), h("textarea.mono", { name: "payload", rows: 6, placeholder: '{"prompt": "…"}', spellcheck: "false" })),
      h(
        "div.pair",
        {},
        field(t("Kind"), choice("semantic_kind", ["request", "observation", "assertion", "correction", "signal"])),
        field(t("Mode"), choice("mode", ["exclusive", "broadcast"])),
        field(t("Capabilities needed"), h("input", { name: "need_capabilities", placeholder: "review, python" })),
        field(t("Domain tags"), h("input", { name: "domain_tags" })),
        field(t("Priority (0 is most urgent)"), h("input", { name: "priority", type: "number", min: 0, max: 7, value: 3, required: true })),
        field(t("Time to live, in seconds"), h("input", { name: "ttl_seconds", type: "number", min: 10, placeholder: t("A request waits a week") })),
      ),
    ],
    submit: (fields) => publish(fields, openedAt),
  });
}

/** @type {(fields: Record<string, string>, createdAt: number) => Promise<void>} */
async function publish({ payload = "{}", ...fields }, createdAt) {
  try {
    JSON.parse(payload);
  } catch (error) {
    throw new Error(t("The payload is not JSON: {0}", messageOf(error)));
  }
  const draft = {
    ...fields,
    need_capabilities: list(fields.need_capabilities),
    domain_tags: list(fields.domain_tags),
    priority: Number(fields.priority),
    ttl_seconds: fields.ttl_seconds ? Number(fields.ttl_seconds) : undefined,
    firm_ttl: Boolean(fields.ttl_seconds),
    created_at: createdAt,
  };
  /** @type {Fact} */
  const fact = await asClaw(({ claw_id, token }) => {
    const rest = JSON.stringify({ ...draft, source_claw_id: claw_id, token });
    return post("facts", `{"payload":${payload},${rest.slice(1)}`); // as it was typed, so that no large number is rounded
  });
  go(href("facts", fact.fact_id));
}
