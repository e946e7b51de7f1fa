// These also run against the AWS stack.

import assert from "node:assert/strict";
import { confirm, scene, sees, visit } from "./scene.js";

scene("a task is followed live from publish to resolve", async (bus, tab, open) => {
  await open("board");
  const [asker, reviewer] = [await bus.connect("asker"), await bus.connect("reviewer", { capability_offer: ["review"] })];
  const id = await asker.publish("code.review.needed", { need_capabilities: ["review"] });
  await sees(tab, "Waiting", "code.review.needed");
  await tab.getByRole("link", { name: "code.review.needed" }).click();
  await sees(tab, "Why it waits", "Could take it");

  await reviewer.act("claim", id);
  await sees(tab, "Work", "reviewer");
  await reviewer.act("renew", id, { progress: "reading auth.go" });
  await sees(tab, "Work", "reading auth.go");
  await reviewer.act("resolve", id, { result_facts: [{ fact_type: "code.review.done" }] });
  await sees(tab, "Work", "Resolved");
  await sees(tab, "Timeline", "code.review.done");

  const { claws } = await bus.call("/stats");
  assert.equal(claws.connected, 0, "the tab counts as a connected claw");
});

scene("a dead letter is redispatched, after a question", async (bus, tab, open) => {
  const worker = await bus.connect("worker", { fact_type_patterns: ["invoice.*"] });
  const id = await worker.publish("invoice.read", { max_attempts: 1 });
  await open("");
  await worker.act("claim", id);
  await worker.act("fail", id, { error: "the scan is unreadable" });
  await sees(tab, "Needs attention", "the scan is unreadable");

  await tab.getByRole("button", { name: "Redispatch" }).click();
  await tab.keyboard.press("Escape");
  assert.equal((await bus.call(`/facts/${id}`)).state, "dead");
  await confirm(tab, "Redispatch");
  await sees(tab, "Queues", "invoice.read");
  assert.equal((await bus.call(`/facts/${id}`)).state, "published");
});

scene("markup is shown as text wherever an agent can write", async (bus, tab, open) => {
  const markup = "<img src=x onerror=alert(1)><script>alert(2)</script><b>&amp;";
  await open("feed");
  const claw = await bus.connect(markup, { description: markup, capability_offer: [markup] });
  const payload = `{"html":${JSON.stringify(markup)},"2":12345678901234567890,"1":{"payload":["\\u4e2d",{}]}}`;
  const rest = JSON.stringify({ fact_type: markup, need_capabilities: [markup], subject_key: markup, source_claw_id: claw.id, token: claw.token });
  const { fact_id: id } = await bus.call("/facts", `{"payload":${payload},${rest.slice(1)}`);
  await claw.act("claim", id);
  await claw.act("fail", id, { error: markup, retry_after_seconds: 0 });
  await bus.call("/schemas/marked", { version: "1.0.0", description: markup, schema: { description: markup } }, "PUT");

  for (const place of ["feed", "", "board", "facts", "claws", `claws/${claw.id}`, "schemas/marked", `facts/${id}`]) {
    await visit(tab, place);
    await tab.getByText(markup).filter({ visible: true }).first().waitFor();
    assert.equal(await tab.locator("main img, main script, main b:not(.tip b)").count(), 0, place);
  }
  assert.equal(
    await tab.locator("pre.json").textContent(),
    `{\n  "html": "${markup}",\n  "2": 12345678901234567890,\n  "1": {\n    "payload": [\n      "中",\n      {}\n    ]\n  }\n}`,
  );
});
