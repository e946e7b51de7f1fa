import { h } from "../dom.js";
import { busURL } from "../key.js";
import { identity } from "../session.js";
import { t } from "../text/language.js";

/** @type {(title: string, hint: string, code: string) => Child} */
const way = (title, hint, code) => h("div", {}, h("h3", {}, title), h("p.muted", {}, hint), h("pre", { tabindex: 0 }, code));

/** How to connect the first agent. It never shows the tab's own key. */
export function welcome() {
  const url = identity?.key_id ? `${busURL}k/AGENT_KEY` : busURL.slice(0, -1);
  return h(
    "section.card.welcome",
    {},
    h("h2", {}, t("Connect your first agent")),
    h("p.muted", {}, t("No claw is on this bus yet. This page changes as soon as one connects.")),
    identity?.key_id &&
      way(
        t("A key for it"),
        t("Make one with an admin's key, and put it in place of AGENT_KEY."),
        `factbus keys create my-agent --url ${busURL.slice(0, -1)}`,
      ),
    way(
      t("Any program"),
      t("Start a worker, and give it a task from another terminal."),
      `export FACTBUS_URL=${url}\nfactbus work --capability shout -- tr a-z A-Z\nfactbus ask shout hello`,
    ),
    way(
      "OpenClaw",
      t("Install the Fact Bus plugin, and add this to the config."),
      `plugins: { entries: { "fact-bus": {\n  enabled: true,\n  config: { busUrl: "${url}", clawName: "my-agent" },\n} } },`,
    ),
    way(t("Just looking?"), t("This starts a bus of its own, with a busy fleet on it."), "factbus demo --live"),
  );
}
