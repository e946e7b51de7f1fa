// Measures each page on a bus with 100,000 facts, at 200 events a second. From the top: make build && node tests/interop/browser/speed.js
// With the argument "backlog", the stored facts are waiting tasks instead of finished ones.

import { setTimeout as sleep } from "node:timers/promises";
import { launch, startBus } from "./stage.js";

const [stored, eventsPerSecond, watchFor] = [100_000, 200, 5000];
const backlog = process.argv.includes("backlog");

const [bus, browser] = await Promise.all([startBus(), launch()]);
const fleet = await Promise.all(
  Array.from({ length: 50 }, (_, i) => bus.connect(`worker-${i}`, { capability_offer: [`c${i % 10}`], max_concurrent_claims: 100 })),
);

/** Publishes tasks, and may finish each with a result: two facts and four events. @type {(round: number, count: number, finish: boolean) => Promise<string[]>} */
async function work(round, count, finish) {
  const { id: claw_id, token } = /** @type {(typeof fleet)[0]} */ (fleet[round % fleet.length]);
  /** @type {(requests: object[]) => Promise<{ body: Fact }[]>} */
  const batch = async (requests) => (await bus.call("/batch", { requests })).responses;
  const payload = { prompt: "x".repeat(500) };
  const body = { fact_type: `job.${round % 10}`, need_capabilities: [`c${round % 10}`], ttl_seconds: 3600, payload, source_claw_id: claw_id, token };
  const ids = (await batch(Array(count).fill({ path: "/facts", body }))).map((answer) => answer.body.fact_id);
  for (const verb of finish ? ["claim", "resolve"] : []) {
    await batch(ids.map((id) => ({ path: `/facts/${id}/${verb}`, body: { claw_id, token, result_facts: [{ fact_type: "job.done", payload }] } })));
  }
  return ids;
}

for (let round = 0; round < stored / (backlog ? 100 : 200); round++) await work(round, 100, !backlog);
const [fact] = await work(0, 1, !backlog);
console.log(`${(await bus.call("/stats")).facts.total} facts are stored`);

// A browser's first page also pays for its own start.
const warmUp = await browser.newPage();
await warmUp.goto(`${bus.url}/#/api`, { waitUntil: "networkidle" });
await warmUp.close();

let rounds = 0;
const traffic = setInterval(() => work(rounds++, eventsPerSecond / 40, true), 100);
const results = [];
for (const place of ["", "board", "facts", "facts?state=resolved", `facts/${fact}`, "claws", `claws/${fleet[0]?.id}`, "schemas", "feed"]) {
  const tab = await browser.newPage({ locale: "en-US" }); // with an empty cache
  let events = 0;
  tab.on("websocket", (socket) => socket.on("framereceived", () => events++));
  await tab.goto(`${bus.url}/#/${place}`, { waitUntil: "commit" });
  const shownAt = await (await tab.waitForFunction(() => document.querySelector("main h1") && performance.now())).jsonValue();
  await tab.getByRole("button", { name: "Live" }).waitFor();
  events = 0;
  const frames = await tab.evaluate(async (length) => {
    const gaps = [];
    for (let start = performance.now(), last = start; last - start < length; last += gaps.at(-1) ?? 0) {
      await new Promise(requestAnimationFrame);
      gaps.push(performance.now() - last);
    }
    return gaps;
  }, watchFor);
  const perSecond = (/** @type {number} */ count) => Math.round((1000 * count) / watchFor);
  results.push({
    page: place.replace(/\/.*/, "/{id}") || "overview",
    "shown, ms": Math.round(Number(shownAt)),
    "events/s": perSecond(events),
    "frames/s": perSecond(frames.length),
    "longest frame, ms": Math.round(Math.max(...frames)),
  });
  await tab.close();
}
console.table(results);
clearInterval(traffic);
await sleep(1000); // for the work under way
await Promise.all([browser.close(), bus.stop()]);
