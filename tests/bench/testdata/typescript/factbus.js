import { connect } from "../../../../sdk/typescript/src/index.ts";
import { measure, role } from "./load.js";

const bus = connect();
if (role === "worker") {
  bus.worker("echo", { concurrency: 64 }, (task) => task.input);
  await bus.run();
} else {
  await measure((payload) => bus.ask("echo", payload));
}
