import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { scene, sees } from "./scene.js";

scene("the key's role decides the actions, and the key leaves the URL", async (bus, tab, open) => {
  const claw = await bus.connect("claw");
  const place = `facts/${await claw.publish("task")}`;
  const root = bus.url;
  const admin = await bus.call("/admin/keys", { name: "boss", role: "admin" });
  bus.url += `/k/${admin.key}`;
  const agent = await bus.call("/admin/keys", { name: "helper", role: "agent" });
  const reader = await bus.call("/admin/keys", { name: "guest", role: "reader" });
  /** @type {unknown[]} */
  const referrers = [];
  tab.on("request", (request) => request.headers().referer && referrers.push(request.url()));
  const actions = async () => {
    await sees(tab, "Work", "Waiting");
    return tab.getByRole("button", { name: /Publish|Cancel fact|Corroborate/ }).allTextContents();
  };

  await tab.goto(`${root}/#/${place}`);
  await tab.getByLabel("Key").fill("错的 key");
  await tab.keyboard.press("Enter");
  await tab.getByText("the key is wrong").waitFor();
  await tab.getByLabel("Key").fill(` ${root}/k/${agent.key} `);
  await tab.keyboard.press("Enter");
  assert.deepEqual(await actions(), ["Publish", "Corroborate"]);
  await open(place, `${root}/k/${admin.key}`);
  assert.deepEqual(await actions(), ["Publish", "Cancel fact", "Corroborate"]);
  await open(place, `${root}/k/${reader.key}`);
  assert.deepEqual(await actions(), []);
  assert.equal(tab.url(), `${root}/#/${place}`);
  assert.ok(!(await tab.content()).includes(reader.key));
  assert.deepEqual(referrers, []);

  await bus.call(`/admin/keys/${reader.key_id}`, undefined, "DELETE");
  await tab.getByText("This bus needs a key").waitFor();
});

scene("a hidden tab has no socket and sends nothing, and then catches up", async (bus, tab, open) => {
  const claw = await bus.connect("claw");
  await tab.clock.install();
  await open("board");
  // A headless browser hides no tab, so the page is told so.
  /** @param {boolean} hidden */
  const hide = (hidden) =>
    tab.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  assert.equal((await bus.call("/admin/metrics")).sockets, 1);
  await hide(true);
  for (let tries = 0; (await bus.call("/admin/metrics")).sockets > 0; await sleep(50)) assert.ok(++tries < 1000, "the socket stayed open");
  await tab.waitForLoadState("networkidle");
  let sent = 0;
  tab.on("request", () => sent++);
  tab.on("websocket", () => sent++);
  await claw.publish("while.hidden");
  await tab.clock.runFor("10:00");
  assert.equal(sent, 0);
  await hide(false);
  await sees(tab, "Waiting", "while.hidden");
});

scene("a tab says that the bus is away, and rides out its restart", async (bus, tab, open) => {
  const claw = await bus.connect("claw");
  await open("board");
  await bus.restart(() => tab.getByRole("alert").getByText("The bus does not answer. What is shown may be out of date.").waitFor());
  await tab.getByRole("button", { name: "Live" }).waitFor();
  await claw.publish("after.restart");
  await sees(tab, "Waiting", "after.restart");
  assert.equal(await tab.getByRole("alert").count(), 0);
});
