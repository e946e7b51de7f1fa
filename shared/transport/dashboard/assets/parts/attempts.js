import { h } from "../dom.js";
import { href } from "../place.js";
import { now } from "../session.js";
import { duration } from "../text/format.js";
import { t } from "../text/language.js";
import { badge, clawName, when } from "./labels.js";
import { card, table } from "./layout.js";

/** The bus lists a task's attempts once one of them has ended without a result. @param {Fact} fact */
export const attemptsCard = ({ attempts }) =>
  attempts &&
  card(
    t("Latest attempts"),
    table(attempts, (a) => String(a.attempt), [
      ["#", (a) => a.attempt, "number"],
      [t("Claw"), (a) => h("a.name", { href: href("claws", a.claw_id) }, a.worker || clawName(a.claw_id))],
      [t("Outcome"), (a) => [badge(a.outcome ?? "claimed"), a.error && h("p.remark", { title: a.error }, a.error)], "wide"],
      [t("Began"), (a) => when(a.started_at), "number extra"],
      [t("Took"), (a) => duration((a.ended_at ?? now()) - a.started_at), "number extra"],
    ]),
  );
