import { once } from "node:events";
import { BusError } from "./errors.ts";
import { until } from "./time.ts";

export interface RunOptions {
  /** How long running tasks may go on after a stop; 30 s by default. A second SIGINT or SIGTERM cuts it short. */
  graceMs?: number;
  /** Stops the workers, in place of SIGINT and SIGTERM. */
  signal?: AbortSignal;
  /** It is called once every worker can be assigned tasks. */
  onReady?: () => void;
}

/** Registers a worker. That aborts `running` if the bus refuses it later. */
export type Hire = (running: AbortController) => Promise<{ start(): Promise<void>; stop(grace: AbortSignal): Promise<void> }>;

export async function run(hires: Hire[], { graceMs = 30_000, signal, onReady }: RunOptions): Promise<void> {
  if (hires.length === 0) throw new TypeError("there is no worker to run; call bus.worker first");
  if (signal?.aborted) return;
  const running = new AbortController();
  const grace = new AbortController();
  const stop = () => (running.signal.aborted ? grace : running).abort();
  const processSignals = signal ? [] : ["SIGINT", "SIGTERM"];
  for (const name of processSignals) process.on(name, stop);
  signal?.addEventListener("abort", stop);
  const workers: Awaited<ReturnType<Hire>>[] = [];
  try {
    for (const hire of hires) workers.push(await hire(running));
    await until(running.signal, Promise.all(workers.map((worker) => worker.start())));
    onReady?.();
    if (!running.signal.aborted) await once(running.signal, "abort");
  } catch (error) {
    if (!running.signal.aborted) throw error;
  } finally {
    const timer = setTimeout(() => grace.abort(), graceMs);
    await Promise.all(workers.map((worker) => worker.stop(grace.signal)));
    clearTimeout(timer);
    for (const name of processSignals) process.off(name, stop);
    signal?.removeEventListener("abort", stop);
  }
  if (running.signal.reason instanceof BusError) throw running.signal.reason;
}
