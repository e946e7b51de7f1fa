// The TypeScript member of the mixed team.
import { connect } from "factbus";

const bus = connect();
bus.worker<string>("title", (task) => task.input.split(/\s+/).slice(0, 3).join(" ").toUpperCase());
await bus.run();
