import { h } from "../dom.js";
import { t } from "../text/language.js";
import { acceptedAt, badge, clawLink, factLink, remark, shortID, stateBadge, when } from "./labels.js";
import { table } from "./layout.js";

/** @param {Fact[]} facts */
export const factTable = (facts) =>
  table(facts, (f) => f.fact_id, [
    [t("State"), stateBadge],
    [
      t("Fact"),
      (f) => [
        factLink(f.fact_id, f.fact_type),
        " ",
        f.epistemic_state !== "asserted" && badge(f.epistemic_state),
        remark(f) && h("p.remark", {}, remark(f)),
      ],
      "wide",
    ],
    [t("ID"), (f) => h("span.mono.muted", {}, shortID(f.fact_id)), "extra"],
    [t("Publisher"), (f) => clawLink(f.source_claw_id), "extra"],
    [t("Holder"), (f) => clawLink(f.claimed_by), "extra"],
    [t("Priority"), (f) => f.effective_priority, "number extra"],
    [t("Attempts"), (f) => f.attempt || "", "number extra"],
    [t("Accepted"), (f) => when(acceptedAt(f)), "number"],
  ]);
