import { messageOf } from "../api.js";
import { h, withFields } from "../dom.js";
import { reload } from "../screen.js";
import { t } from "../text/language.js";

/** @type {(text: string, tone?: string) => void} */
export function toast(text, tone = "resolved") {
  const element = h("p.banner", { "data-tone": tone }, text);
  document.getElementById("toasts")?.replaceChildren(element);
  setTimeout(() => element.remove(), tone === "dead" ? 10_000 : 4000);
}

/**
 * Opens a form over the page. If the bus refuses, it stays open with all that was typed.
 * @param {{ title: string, body: Child, verb: string, destructive?: boolean, done: string, submit: (fields: Record<string, string>) => Promise<unknown> }} form
 */
export function openDialog({ title, body, verb, destructive, done, submit }) {
  const problem = h("p.banner", { role: "alert", "data-tone": "dead" });
  const confirm = h(destructive ? "button.danger" : "button.primary", {}, verb);
  const onsubmit = withFields(async (fields) => {
    confirm.toggleAttribute("disabled", true);
    try {
      await submit(fields);
      dialog.close();
      toast(done);
      reload();
    } catch (error) {
      problem.textContent = messageOf(error);
      confirm.toggleAttribute("disabled", false);
    }
  });
  const back = h("button", { type: "button", onclick: () => dialog.close() }, t("Back"));
  const form = h("form", { onsubmit }, h("h2", {}, title), body, problem, h("footer", {}, back, confirm));
  const dialog = /** @type {HTMLDialogElement} */ (h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form));
  document.body.append(dialog);
  dialog.showModal();
}
