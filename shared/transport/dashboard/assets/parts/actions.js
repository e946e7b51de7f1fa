// The buttons that change something. Each is there only if the key's role allows it.

import { messageOf, path, post } from "../api.js";
import { h } from "../dom.js";
import { asClaw, ownClaw } from "../operator.js";
import { reload } from "../screen.js";
import { may } from "../session.js";
import { t } from "../text/language.js";
import { openDialog, toast } from "./dialog.js";
import { clawName, grewOld, hasEnded, shortID } from "./labels.js";

/** @type {(label: string, done: string, act: () => Promise<unknown>) => Child} */
function button(label, done, act) {
  const onclick = () =>
    act()
      .then(
        () => toast(done),
        (error) => toast(messageOf(error), "dead"),
      )
      .then(reload);
  return h("button", { onclick, "data-key": label }, label);
}

/** @param {{ verb: string, subject: string, effect: string, done: string, destructive?: boolean, submit: () => Promise<unknown> }} action */
function askingButton(action) {
  const body = [h("p.mono", {}, action.subject), h("p.muted", {}, action.effect)];
  const onclick = () => openDialog({ ...action, title: t("{0}?", action.verb), body });
  return h(action.destructive ? "button.wary" : "button", { onclick, "data-key": action.verb }, action.verb);
}

/** @param {Fact} fact */
const isOwn = (fact) => fact.source_claw_id === ownClaw()?.claw_id;

/** @param {Fact} fact */
const describe = (fact) => `${fact.fact_type} · ${shortID(fact.fact_id)}`;

/** @type {(fact: Fact, verb: string) => Promise<unknown>} */
const writeOn = (fact, verb) => asClaw((claw) => post(path`facts/${fact.fact_id}/${verb}`, JSON.stringify(claw)));

/** @param {Fact} fact */
export const voteButtons = (fact) =>
  may("agent") &&
  !isOwn(fact) && [
    button(t("Corroborate"), t("Your vote is counted."), () => writeOn(fact, "corroborate")),
    button(t("Contradict"), t("Your vote is counted."), () => writeOn(fact, "contradict")),
  ];

/** @param {Fact} fact */
export const cancelButton = (fact) =>
  !hasEnded(fact) &&
  (may("admin") || (may("agent") && isOwn(fact))) &&
  askingButton({
    verb: t("Cancel fact"),
    subject: describe(fact),
    effect: t("It and its unfinished descendants become dead, and their holders are told to stop."),
    done: t("The fact is cancelled."),
    destructive: true,
    submit: () => (may("admin") ? post(path`facts/${fact.fact_id}/cancel`) : writeOn(fact, "cancel")),
  });

/** @param {Fact} fact */
export const redispatchButton = (fact) =>
  fact.state === "dead" &&
  !grewOld(fact) &&
  may("admin") &&
  askingButton({
    verb: t("Redispatch"),
    subject: describe(fact),
    effect: t("It gets its attempts and its time to live anew, and the work is done again."),
    done: t("The fact is back on the bus."),
    submit: () => post(path`admin/facts/${fact.fact_id}/redispatch`),
  });

/** @param {Claw} claw */
export const isolateButton = (claw) =>
  claw.state !== "isolated" &&
  may("admin") &&
  askingButton({
    verb: t("Isolate"),
    subject: clawName(claw.claw_id),
    effect: t("It cannot publish, claim or vote until it is restored. It may finish what it holds."),
    done: t("The claw is isolated."),
    destructive: true,
    submit: () => post(path`admin/claws/${claw.claw_id}/isolate`),
  });

/** @param {Claw} claw */
export const restoreButton = (claw) =>
  ["isolated", "degraded"].includes(claw.state) &&
  may("admin") &&
  button(t("Restore"), t("The claw is restored."), () => post(path`admin/claws/${claw.claw_id}/restore`));
