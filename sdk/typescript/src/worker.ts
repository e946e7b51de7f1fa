import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { Claw } from "./claw.ts";
import { type Handler, Job, type Shift, windDownMs } from "./job.ts";
import type { Schema } from "./schema.ts";
import type { Scope } from "./scope.ts";
import { Socket } from "./socket.ts";
import { atMost, either, ignore, sleep, until } from "./time.ts";
import type { Assignment, BusEvent, Fact } from "./wire.ts";

/** For a report, when the bus is not there to take it. */
const lastChanceMs = 3000;
const mostRemembered = 1024;

export interface WorkerOptions<I, R = unknown> {
  /** The type of its inputs. A task that does not fit dies at once, naming the field. */
  input?: Schema<I>;
  /** The type of its results. */
  result?: Schema<R>;
  /** How many tasks it works on at once; 1 by default. */
  concurrency?: number;
  /** How long, at most, the task of a worker that was killed waits for another; 30 s by default. */
  leaseMs?: number;
  /** For one attempt, less the time in which it waits. By default there is none. */
  timeoutMs?: number;
  name?: string;
  /** What it does, for planners and other callers. */
  description?: string;
}

/** A claw that works on what the bus assigns to it. */
export class Worker<I> {
  readonly #shift: Shift<I>;
  readonly #socket: Socket;
  readonly #concurrency: number;
  readonly #jobs = new Map<Job<I>, Promise<void>>();
  /** An assignment may come twice. */
  readonly #seen = new Set<string>();
  readonly #stopping = new AbortController();
  readonly #reporting = new AbortController();

  static async connect<I>(
    scope: Scope,
    capability: string,
    options: WorkerOptions<I>,
    handler: Handler<I>,
    running: AbortController,
  ): Promise<Worker<I>> {
    const { name = `${capability}@${hostname()}`, description, concurrency = 1 } = options;
    const request = { name, description, max_concurrent_claims: concurrency, capability_offer: [capability] };
    const claw = await Claw.connect(scope.http, { ...request, modes: ["exclusive"], semantic_kinds: ["request", "observation"] }, running.signal);
    return new Worker(scope, claw, options, handler, running);
  }

  private constructor(scope: Scope, claw: Claw, options: WorkerOptions<I>, handler: Handler<I>, running: AbortController) {
    const { input, result, leaseMs = 30_000, timeoutMs, concurrency = 1 } = options;
    const isStopping = () => this.#stopping.signal.aborted;
    setMaxListeners(0, this.#reporting.signal);
    this.#shift = { scope, claw, handler, input, result, leaseMs, timeoutMs, isStopping, reporting: this.#reporting.signal };
    this.#concurrency = concurrency;
    this.#socket = new Socket(scope.http, {
      clawId: claw.id,
      first: () => (isStopping() ? { action: "subscribe" } : { action: "work", token: claw.token, lease_seconds: leaseMs / 1000 }),
      hear: (event) => this.#hear(event),
      refused: (error) => running.abort(error),
    });
    claw.carrier = () => this.#socket.connection;
  }

  start(): Promise<void> {
    return this.#socket.open();
  }

  /** Lets the tasks finish until the grace is over, and hands back the rest. */
  async stop(grace: AbortSignal): Promise<void> {
    this.#stopping.abort();
    this.#tell("stop_work");
    await until(grace, this.#idle()).catch(ignore);
    for (const job of this.#jobs.keys()) job.stop(new Error("the worker is stopping"));
    await atMost(windDownMs + lastChanceMs, this.#idle());
    this.#reporting.abort();
    await this.#shift.claw.disconnect(this.#shift.scope.http);
    this.#socket.close();
  }

  async #idle(): Promise<void> {
    while (this.#jobs.size > 0) await Promise.all(this.#jobs.values());
  }

  /** It needs no second try, since the next connection's first command does the same. */
  #tell(action: string): void {
    this.#socket.connection?.send({ action, token: this.#shift.claw.token });
  }

  #hear(event: BusEvent): void {
    if (event.event_type === "fact_assigned") this.#accept(event as BusEvent & Assignment);
    else if (event.fact) this.#stopLost(event.fact);
  }

  /** Stops the job, if any, whose claim this state of a fact shows to be over. */
  #stopLost({ fact_id, attempt, state, dead_reason }: Fact): void {
    for (const job of this.#jobs.keys()) {
      if (job.id === fact_id && (attempt > job.number || (attempt === job.number && state !== "claimed"))) {
        job.stop(new Error(`the claim is over: the task is now ${dead_reason || state}`));
      }
    }
  }

  #accept({ fact, start_after_seconds = 0 }: Assignment): void {
    const key = `${fact.fact_id} ${fact.attempt}`;
    if (this.#seen.has(key)) return;
    this.#seen.add(key);
    if (fact.attempt > 1) this.#stopLost(fact);
    const job = new Job(this.#shift, fact);
    this.#jobs.set(job, this.#work(job, start_after_seconds * 1000));
    if (this.#seen.size > 2 * (mostRemembered + this.#jobs.size)) this.#forgetOld();
  }

  #forgetOld(): void {
    for (const key of [...this.#seen].slice(0, -mostRemembered)) this.#seen.delete(key);
    for (const job of this.#jobs.keys()) this.#seen.add(`${job.id} ${job.number}`);
  }

  async #work(job: Job<I>, startAfterMs: number): Promise<void> {
    if (startAfterMs > 0) await sleep(startAfterMs, either(job.signal, this.#stopping.signal)).catch(ignore);
    // The bus frees a slot as soon as a claim is over, when its handler may not have returned yet.
    if (this.#jobs.size >= this.#concurrency)
      await Promise.all([...this.#jobs].filter(([other]) => other !== job && other.isWindingDown).map(([, ended]) => ended));
    const receipt = await (job.stopped || this.#stopping.signal.aborted ? job.release() : job.run());
    job.renewal.stop();
    this.#jobs.delete(job);
    if (receipt?.rest_seconds) setTimeout(() => this.#stopping.signal.aborted || this.#tell("ready"), receipt.rest_seconds * 1000).unref();
    if (receipt?.next) this.#accept(receipt.next);
  }
}
