// A caller that prints an answer as the model writes it. Ctrl-C cancels the task.
//
//   factbus work --capability write --chat http://localhost:11434/v1 --model llama3.2 &
//   node ask.ts "Draft the announcement"
import { connect } from "factbus";

const bus = connect();
const interrupted = new AbortController();
process.once("SIGINT", () => interrupted.abort());

try {
  for await (const part of bus.stream("write", process.argv.slice(2).join(" "), { signal: interrupted.signal })) {
    if (part.type === "text") process.stdout.write(part.text);
    if (part.type === "progress") console.error(part.text);
    if (part.type === "restart") console.log("\n[the worker failed, and the answer starts again]");
  }
  console.log();
} catch (error) {
  if (!interrupted.signal.aborted) throw error;
  process.exitCode = 130;
} finally {
  await bus.close();
}
