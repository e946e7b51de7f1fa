import { messageOf } from "../api.js";
import { h, withFields } from "../dom.js";
import { key, useKey } from "../key.js";
import { screen } from "../screen.js";
import { t } from "../text/language.js";
import { logo } from "./icons.js";
import { field } from "./layout.js";
import { preferences } from "./shell.js";

export const signIn = () =>
  h(
    "main.signin",
    {},
    h(
      "form.card",
      { onsubmit: withFields((fields) => useKey(fields.key ?? "")) },
      logo(),
      h("h1", {}, t("This bus needs a key")),
      h("p.muted", {}, t("A reader's key is enough to look. It is kept in this tab only.")),
      field(t("Key"), h("input", { name: "key", type: "password", required: true, autofocus: true, placeholder: "fbk_…" })),
      key() && h("p.banner", { role: "alert", "data-tone": "dead" }, messageOf(screen.error)),
      h("button.primary", {}, t("Sign in")),
    ),
    h("div.tools", {}, preferences()),
  );
