// The worker that the suite in tests/sdk holds to the same behaviour as the other languages'.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { connect, Later, Never, Throttled } from "../src/index.ts";

const bus = connect();
const options = { leaseMs: 1000 * Number(process.env.SCENARIO_LEASE ?? 2), concurrency: 2 };
const text = { ...options, input: z.string() };

bus.worker("echo", options, async (task) => {
  for (const file of task.files) await task.attach(file);
  return task.input;
});

bus.worker("sleep", text, async ({ id, input, signal, attempt }) => {
  console.error(`started ${id}`);
  await sleep(Number(input) * 1000, undefined, { signal }).catch((error) => {
    console.error(`stopped ${id}`);
    throw error;
  });
  return `attempt ${attempt}`;
});

bus.worker("block", text, ({ input, signal, attempt }) => sleep(Number(input) * 1000, `attempt ${attempt}`, { signal }));

bus.worker("fail", text, ({ input, attempt }) => {
  if (attempt > 1) return `attempt ${attempt}`;
  const Failure = { never: Never, later: Later, throttled: Throttled }[input];
  throw Failure ? new Failure("as asked", input === "never" ? {} : { retryAfterMs: 1000 }) : new Error("as asked");
});

bus.worker("typed", { ...options, input: z.object({ count: z.int() }), result: z.object({ double: z.int() }) }, ({ input }) => ({
  double: 2 * input.count,
}));

bus.worker("parent", options, async (task) => {
  const a = await task.ask("count", task.input);
  const b = await task.ask("count", task.input);
  const paid = await task.once("pay", () => {
    console.error(`paid ${task.id}`);
    return "paid";
  });
  return `${a} ${b} ${paid} ${(await task.approve("Go on?")) ? "yes" : "no"}`;
});

bus.worker("talk", options, (task) => {
  task.progress("thinking");
  task.write("one ");
  task.write("two");
  task.spend({ model: "m", inputTokens: 10, outputTokens: 5 });
  return "one two";
});

bus.worker("copy", options, async (task) => {
  const folder = await mkdtemp(join(tmpdir(), "copy-"));
  try {
    for (const file of task.files) {
      await task.download(file, join(folder, file.name));
      await task.attach(join(folder, file.name), { name: file.name });
    }
    return `copied ${task.files.length}`;
  } finally {
    await rm(folder, { recursive: true });
  }
});

bus.worker("context", options, ({ history, inputs, input }) =>
  [...history.flatMap((turn) => [turn.asked, turn.answered]), ...inputs, input].join(", "),
);

bus.worker("fan", text, async (task) => {
  const numbers = Array.from({ length: Number(task.input) }, (_, i) => String(i));
  let results = 0;
  for await (const _ of task.map("count", numbers)) results++;
  return String(results);
});

await bus.run({ graceMs: 1000, onReady: () => console.error("ready") });
await bus.close();
