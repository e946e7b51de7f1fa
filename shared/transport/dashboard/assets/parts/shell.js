import { isRefusal, messageOf } from "../api.js";
import { h } from "../dom.js";
import { useKey } from "../key.js";
import { href } from "../place.js";
import { screen, togglePause } from "../screen.js";
import { identity, may } from "../session.js";
import { language, t, toggleLanguage } from "../text/language.js";
import { word } from "../text/words.js";
import { icon, logo } from "./icons.js";
import { empty } from "./layout.js";
import { openPublish } from "./publish.js";

/** @type {[string, import("./icons.js").Icon, import("../text/language.js").Phrase][]} */
const sections = [
  ["", "overview", "Overview"],
  ["board", "board", "Board"],
  ["facts", "facts", "Facts"],
  ["claws", "claws", "Claws"],
  ["schemas", "schemas", "Schemas"],
  ["feed", "feed", "Feed"],
  ["api", "api", "API"],
];

const themeItem = "factbus theme";
const pageStyle = document.documentElement.style;
pageStyle.colorScheme = localStorage.getItem(themeItem) ?? "";

function toggleTheme() {
  const isDark = pageStyle.colorScheme ? pageStyle.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  pageStyle.colorScheme = isDark ? "light" : "dark";
  localStorage.setItem(themeItem, pageStyle.colorScheme);
}

/** @type {(name: import("./icons.js").Icon, label: string, onclick: () => void) => Child} */
const iconButton = (name, label, onclick) => h("button.quiet", { "aria-label": label, title: label, onclick }, icon(name));

export function preferences() {
  const switchLanguage = () => {
    toggleLanguage();
    screen.draw();
  };
  const [other, name] = language === "en" ? ["zh-Hans", "中文"] : ["en", "EN"];
  return [h("button.quiet", { lang: other, onclick: switchLanguage }, name), iconButton("theme", t("Light or dark"), toggleTheme)];
}

function liveness() {
  const [tone, label] = screen.paused ? ["offline", t("Paused")] : screen.connected ? ["active", t("Live")] : ["degraded", t("Connecting…")];
  const button = { title: screen.paused ? t("Resume") : t("Pause"), onclick: togglePause };
  return h("button.quiet.liveness", button, h("span.dot", { "data-tone": tone }), h("span", {}, label), icon(screen.paused ? "resume" : "pause"));
}

function content() {
  const { view, error } = screen;
  if (isRefusal(error, "not_found"))
    return empty(t("Not found"), t("The ID may be wrong. A fact is removed some time after its end, and a claw when it leaves."));
  return [
    Boolean(error) && h("p.banner", { role: "alert", "data-tone": "dead" }, messageOf(error), view && ` ${t("What is shown may be out of date.")}`),
    view ? view() : !error && h("p.loading", {}, t("Loading…")),
  ];
}

/** The frame round every page. */
export function shell() {
  const { section, id } = screen.place;
  const links = sections.map(([name, picture, label]) =>
    h("a", { href: href(name), "aria-current": name === section && "page" }, icon(picture), h("span", {}, t(label))),
  );
  return [
    h("button.skip", { onclick: () => document.querySelector("main")?.focus() }, t("Skip to content")),
    h(
      "header.top",
      {},
      h("a.brand", { href: href(""), "aria-label": "factbus" }, logo(), h("span", {}, "factbus")),
      h("nav", {}, links),
      h(
        "div.tools",
        {},
        liveness(),
        preferences(),
        identity?.key_id && [h("span.who", {}, describe(identity)), iconButton("leave", t("Sign out"), () => useKey(""))],
        may("agent") && h("button.primary", { "aria-label": t("Publish"), onclick: openPublish }, icon("add"), h("span", {}, t("Publish"))),
      ),
    ),
    h("main", { tabindex: -1, "data-key": `${section}/${id}` }, content()),
  ];
}

/** @param {Identity} key */
const describe = ({ space, name, role }) => [space, name, word(role)].filter(Boolean).join(" · ");
