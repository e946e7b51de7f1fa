import { Queue, QueueEvents, Worker } from "bullmq";
import { measure, role } from "./load.js";

const connection = { host: "127.0.0.1", port: Number(process.env.REDIS_PORT) };
if (role === "worker") {
  new Worker("echo", async (job) => job.data, { connection, concurrency: 64 });
} else {
  const queue = new Queue("echo", { connection }).setMaxListeners(0);
  const events = new QueueEvents("echo", { connection }).setMaxListeners(0);
  await events.waitUntilReady();
  await measure(async (payload) => (await queue.add("echo", payload)).waitUntilFinished(events));
}
