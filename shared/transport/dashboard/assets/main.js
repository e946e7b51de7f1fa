import { isRefusal } from "./api.js";
import { patch } from "./dom.js";
import { boardPage } from "./pages/board.js";
import { clawPage } from "./pages/claw.js";
import { clawsPage } from "./pages/claws.js";
import { factPage } from "./pages/fact.js";
import { factsPage } from "./pages/facts.js";
import { feedPage, record } from "./pages/feed.js";
import { overviewPage } from "./pages/overview.js";
import { referencePage } from "./pages/reference.js";
import { schemasPage } from "./pages/schemas.js";
import { shell } from "./parts/shell.js";
import { signIn } from "./parts/signin.js";
import { hear, navigate, reload, reloadIfDue, screen } from "./screen.js";
import { forgetClaws } from "./session.js";
import { watch } from "./socket.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const tickEvery = 250;
const needsKey = () => isRefusal(screen.error, "bad_key") || isRefusal(screen.error, "forbidden");

screen.pageAt = ({ section, id }) =>
  new Map([
    ["board", boardPage],
    ["facts", id ? factPage : factsPage],
    ["claws", id ? clawPage : clawsPage],
    ["schemas", schemasPage],
    ["feed", feedPage],
    ["api", referencePage],
  ]).get(section) ?? overviewPage;

screen.draw = () => {
  if (needsKey()) sleep();
  patch(app, needsKey() ? signIn() : shell());
  document.title = [app.querySelector("h1")?.textContent, "factbus"].filter(Boolean).join(" · ");
};

let sleep = () => {};

/** Starts all that a tab does unasked. A hidden tab does none of it: it has no socket, and sends nothing. */
function wake() {
  let ticks = 0;
  const ticker = setInterval(() => {
    reloadIfDue();
    if (++ticks % (1000 / tickEvery) === 0 || screen.place.section === "feed") screen.draw();
  }, tickEvery);
  const stopWatching = watch(
    (event) => {
      if (!event.fact) forgetClaws();
      record(event);
      hear(event);
    },
    (connected) => {
      screen.connected = connected;
      if (connected) forgetClaws();
      hear();
      screen.draw();
    },
  );
  sleep = () => {
    clearInterval(ticker);
    stopWatching();
    screen.connected = false;
  };
}

async function followVisibility() {
  sleep();
  if (document.hidden) return;
  if (!screen.paused) await reload();
  sleep(); // the tab may have been hidden and shown meanwhile
  if (!document.hidden && !needsKey()) wake();
}

addEventListener("hashchange", async () => {
  await navigate();
  if (!app.contains(document.activeElement)) app.querySelector("main")?.focus({ preventScroll: true }); // the link that was followed has gone
});
document.addEventListener("visibilitychange", followVisibility);
followVisibility();
