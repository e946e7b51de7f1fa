import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { z } from "zod";
import { type Bus, connect, DeadError, Later, Never } from "../src/index.ts";
import { client, collect, eventually, gate, server, work } from "./rig.ts";

test("inputs and results keep their types", async (t) => {
  const note = z.object({ text: z.string() });
  await work(t, (bus) => {
    bus.worker("length", { input: z.string() }, ({ input }) => ({ length: input.length }));
    bus.worker("note", { input: note }, ({ input }) => ({ text: `${input.text}!` }));
    bus.worker("nothing", () => {});
  });
  const bus = client(t);
  assert.equal((await bus.ask("length", "four", { result: z.object({ length: z.int() }) })).length, 4);
  assert.deepEqual(await bus.ask("note", { text: "hi" }, { result: note }), { text: "hi!" });
  assert.deepEqual(await bus.ask("nothing", ""), {});
  await assert.rejects(bus.ask("note", { text: 1 }), { name: "DeadError", code: "rejected", message: /text: .*expected string/ });
  await assert.rejects(bus.ask("length", "", { result: z.object({ size: z.int() }) }), { code: "invalid", message: /size: / });
});

test("a refusal has the bus's code and message", async (t) => {
  const bus = client(t);
  await assert.rejects(bus.ask("any", "", { priority: 99 }), { name: "BusError", code: "invalid", message: /priority/ });
  await assert.rejects(bus.ask("any", [1]), { code: "invalid", message: /payload/ });
  await assert.rejects(bus.get("../health"), { code: "not_found" });
  assert.throws(() => connect({ url: "localhost:28080" }), /must look like/);
});

test("an abort cancels the task, and stops its handler", async (t) => {
  const [started, stopped] = [gate<string>(), gate()];
  await work(t, (bus) =>
    bus.worker("slow", async (task) => {
      started.open(task.id);
      await once(task.signal, "abort");
      stopped.open();
    }),
  );
  const bus = client(t);
  const stop = new AbortController();
  const asked = bus.ask("slow", "", { signal: stop.signal });
  const id = await started.opened;
  stop.abort(new Error("enough"));
  await assert.rejects(asked, /enough/);
  assert.equal((await bus.get(id)).dead_reason, "cancelled");
  await stopped.opened;
  await assert.rejects(bus.ask("nobody", "", { timeoutMs: 20 }), { name: "TimeoutError" });
  assert.deepEqual(await collect(bus.query({ capability: "nobody", state: "published" })), []);
});

test("a handler that ignores its timeout still fails", async (t) => {
  await work(t, (bus) => bus.worker("hang", { timeoutMs: 20 }, () => gate().opened));
  await assert.rejects(client(t).ask("hang", "", { maxAttempts: 1 }), { code: "attempts_exhausted", message: /timed out/ });
});

test("another program gets a task by its key or its id", async (t) => {
  const first = await client(t).submit("keyed", "a", { idempotencyKey: "one" });
  const again = await client(t).submit("keyed", "a", { idempotencyKey: "one" });
  await work(t, (bus) => bus.worker("keyed", (task) => task.id));
  assert.deepEqual(await Promise.all([first.result(), again.result(), client(t).handle(first.id).result()]), Array(3).fill(first.id));
});

test("a result that came while the bus was restarting is not missed", async (t) => {
  const [started, finish] = [gate(), gate<string>()];
  await work(t, (bus) =>
    bus.worker("across", () => {
      started.open();
      return finish.opened;
    }),
  );
  const asked = client(t).ask("across", "");
  await started.opened;
  await server.restart();
  finish.open("done");
  assert.equal(await asked, "done");
});

test("a stream says when its answer starts again", async (t) => {
  const long = "🙂é\n".repeat(20_000);
  await work(t, (bus) =>
    bus.worker("talk", (task) => {
      task.spend({ inputTokens: 10 });
      task.write(task.attempt === 1 ? "wrong" : long);
      if (task.attempt === 1) throw new Later("again", { retryAfterMs: 1 });
      task.progress("done");
      return "whole";
    }),
  );
  const handle = await client(t).submit("talk", "", { stream: true });
  const shown = (await collect(handle.stream())).map((part) => (part.type === "text" ? part.text : `[${Object.values(part)}]`));
  assert.equal(shown.join(""), `wrong[restart]${long}[progress,done][result,whole]`);
  assert.equal((await handle.usage()).input_tokens, 20);
});

test("map keeps the order, reads lazily, and cancels what is left", async (t) => {
  await work(t, (bus) =>
    bus.worker<string>("each", { concurrency: 8 }, ({ input, signal }) => {
      if (input === "bad") throw new Never("no");
      return input === "stuck" ? once(signal, "abort").then(() => "") : input;
    }),
  );
  const bus = client(t);
  const numbers = Array.from({ length: 400 }, (_, i) => String(i));
  assert.deepEqual(await collect(bus.map("each", numbers)), numbers);
  const settled = await collect(bus.mapSettled("each", ["a", "bad", "c"]));
  assert.deepEqual(
    settled.map((one) => (one instanceof DeadError ? one.code : one)),
    ["a", "rejected", "c"],
  );
  await assert.rejects(collect(bus.map("each", ["bad"])), DeadError);

  let taken = 0;
  function* endless() {
    for (;;) yield taken++ === 0 ? "first" : "stuck";
  }
  for await (const _ of bus.map("each", endless(), { window: 3, group: "left" })) break;
  assert.ok(taken <= 4, `it took ${taken} inputs`);
  const left = await collect(bus.query({ group: "left", fact_type: "each.request" }));
  assert.deepEqual(new Set(left.map((fact) => fact.dead_reason || fact.state)), new Set(["resolved", "cancelled"]));
});

test("a stopped task leaves its question standing, and repeats no step", async (t) => {
  let steps = 0;
  const offer = (bus: Bus) =>
    bus.worker("release", async (task) => {
      const { step } = await task.once("count", () => ({ step: ++steps }));
      return `${step} ${await task.question("Which?", { choices: ["red", "blue"] })} ${await task.approve("Sure?")}`;
    });
  const bus = client(t);
  const open = (text: string) =>
    eventually(async () => (await collect(bus.inbox())).find((fact) => (fact.payload as { text: string }).text === text));
  const stop = await work(t, offer);
  const asked = bus.ask("release", "");
  const question = await open("Which?");
  await stop();
  await bus.answer(question.fact_id, "blue");
  await work(t, offer);
  await bus.answer((await open("Sure?")).fact_id, "no");
  assert.equal(await asked, "1 blue false");
});
