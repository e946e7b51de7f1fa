import assert from "node:assert/strict";
import { confirm, scene, sees, visit } from "./scene.js";

scene("an empty bus shows how to connect, until a claw does", async (bus, tab, open) => {
  await open("");
  await tab.getByText(`busUrl: "${bus.url}"`).waitFor();
  await bus.connect("first");
  await sees(tab, "Needs attention", "Nothing is stuck.");
});

scene("a stranded task leads to the gate and the full slot that stop it", async (bus, tab, open) => {
  const picky = await bus.connect("picky", { capability_offer: ["law"], min_confidence: 0.9 });
  const doubtful = { need_capabilities: ["law"], confidence: 0.4 };
  await picky.publish("contract.review", doubtful);
  await open("");
  await tab.getByRole("region", { name: "Needs attention" }).getByRole("link", { name: "contract.review" }).click();
  await sees(tab, "Why it waits", "min_confidence: 0.9, and the fact has 0.4");
  const busy = await bus.connect("busy", { capability_offer: ["law"] });
  await busy.act("claim", await picky.publish("other"));
  await sees(tab, "Why it waits", "No free slot");
});

scene("a task shows its attempts, and the rest or the pause that holds it", async (bus, tab, open) => {
  const claw = await bus.connect("small", { capability_offer: ["law"] });
  const task = await claw.publish("contract.review", { need_capabilities: ["law"] });
  const hopeless = await claw.publish("contract.sign");
  await claw.act("claim", hopeless);
  await claw.act("fail", hopeless, { error: "too long", outcome: "never" });
  await claw.act("claim", task);
  await claw.act("fail", task, { error: "slow down", outcome: "throttled", retry_after_seconds: 600 });
  await open("");
  await sees(tab, "Needs attention", "All resting");
  await sees(tab, "Needs attention", "too long");
  await visit(tab, `facts/${task}`);
  await sees(tab, "Why it waits", "slow down");
  await sees(tab, "Latest attempts", "Throttled");
  await bus.call("/admin/limits/law", { paused: true }, "PUT");
  await visit(tab, `facts/${hopeless}`);
  await sees(tab, "Work", "No retry can help");
  await visit(tab, `facts/${task}`);
  await sees(tab, "Why it waits", "factbus resume law");
});

scene("the list's filters live in the URL, and its pages lead on", async (bus, tab, open) => {
  const claw = await bus.connect("claw");
  for (const type of ["a.old", ...Array(50).fill("a.new"), "b.one"]) await claw.publish(type);
  await open("facts");
  const type = tab.getByLabel("Type");
  await type.fill("b.*");
  await type.press("Enter");
  await tab.getByText("a.new").first().waitFor({ state: "detached" });
  assert.match(tab.url(), /#\/facts\?fact_type=b\.\*$/);
  await tab.goBack();
  await tab.getByText("a.new").first().waitFor();
  assert.equal(await type.inputValue(), "");

  await type.pressSequentially("half typed");
  await claw.publish("c.late");
  await tab.getByText("c.late").waitFor();
  await tab.keyboard.type("!");
  assert.equal(await type.inputValue(), "half typed!", "a live update took the focus or the text");
  await type.clear();
  await tab.getByRole("link", { name: "Older" }).click();
  await tab.getByText("a.old").waitFor();
  await open("facts?state=sleeping");
  await tab.getByText("state must be").waitFor();
});

scene("an operator publishes, votes, cancels, isolates and restores", async (bus, tab, open) => {
  const claw = await bus.connect("claw", { fact_type_patterns: ["other"] });
  await open("");
  await tab.getByRole("button", { name: "Publish" }).click();
  await tab.getByLabel("Type").fill("by.hand");
  await tab.getByLabel("Payload").fill("{oops");
  await tab.getByLabel("Type").press("Enter");
  await tab.getByRole("alert").getByText("The payload is not JSON").waitFor();
  await tab.getByLabel("Payload").fill('{"n": 12345678901234567890}');
  await tab.getByLabel("Type").press("Enter");
  await sees(tab, "Payload", "12345678901234567890");
  await sees(tab, "Why it waits", "No live claw can take it"); // and so the operator's claw is no worker
  await confirm(tab, "Cancel fact");
  await sees(tab, "Work", "Cancelled");

  await open(`facts/${await claw.publish("theory")}`);
  await tab.getByRole("button", { name: "Contradict" }).click();
  await sees(tab, "Trust", "Contested");
  await open(`claws/${claw.id}`);
  await confirm(tab, "Isolate");
  await tab.getByRole("button", { name: "Restore" }).click();
  await tab.getByText("The claw is restored.").waitFor();
  assert.equal((await bus.call(`/claws/${claw.id}`)).state, "active");
});

scene("the feed holds still while it is paused, and loses nothing", async (bus, tab, open) => {
  const claw = await bus.connect("claw");
  await open("feed");
  await claw.publish("before");
  await tab.getByText("before").waitFor();
  await tab.getByRole("button", { name: "Pause", exact: true }).click();
  await claw.publish("during");
  await tab.getByText("1 new").waitFor();
  assert.equal(await tab.getByText("during").count(), 0);
  await tab.getByRole("button", { name: "Resume", exact: true }).click();
  await tab.getByText("during").waitFor();
});

scene(
  "on a Chinese phone, long words push no page wider than the screen",
  async (bus, tab, open) => {
    const long = "w".repeat(250);
    const claw = await bus.connect(long, { description: long, capability_offer: [long] });
    const id = await claw.publish(long, { need_capabilities: [long], subject_key: long, payload: { [long]: long } });
    await open("");
    for (const place of ["", "board", "facts", `facts/${id}`, "claws", `claws/${claw.id}`, "schemas", "feed", "api"]) {
      await visit(tab, place);
      assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), 360, place);
    }
    await tab.getByRole("link", { name: "总览" }).waitFor();
    await tab.getByRole("button", { name: "EN", exact: true }).click();
    await tab.getByRole("button", { name: "Light or dark" }).click();
    await tab.reload();
    await tab.getByRole("link", { name: "Overview" }).waitFor();
    assert.equal(await tab.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
  },
  { locale: "zh-CN", viewport: { width: 360, height: 740 } },
);
