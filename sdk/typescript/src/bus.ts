import { hostname } from "node:os";
import { Caller } from "./caller.ts";
import { Client } from "./client.ts";
import { Handle, type WaitOptions } from "./handle.ts";
import { Http } from "./http.ts";
import type { Handler, Output } from "./job.ts";
import { valueIn } from "./payload.ts";
import { type Hire, type RunOptions, run } from "./run.ts";
import { type Schema, toPayload, type Value } from "./schema.ts";
import { watch } from "./watch.ts";
import { type BusEvent, type Draft, type Fact, type Filter, factPath, type Query } from "./wire.ts";
import { Worker, type WorkerOptions } from "./worker.ts";

export interface ConnectOptions {
  /** By default FACTBUS_URL, or else http://127.0.0.1:28080. */
  url?: string;
  /** By default FACTBUS_KEY, or else the one that stands in the URL as /k/<key>. */
  key?: string;
  /** How the bus shows this program's asks. */
  name?: string;
  /** How long a request is tried again while the bus is away; 30 s by default. Workers, and waits for a result, never give up. */
  patienceMs?: number;
  /** It is told of failed tasks and of a bus that is away. By default they go to standard error. */
  log?: (message: string) => void;
}

/** Returns a client of a bus. Nothing is sent until it is used. */
export function connect(options: ConnectOptions = {}): Bus {
  const { env } = process;
  const { url = env.FACTBUS_URL || "http://127.0.0.1:28080", key = env.FACTBUS_KEY, name = `caller@${hostname()}` } = options;
  const { patienceMs = 30_000, log = (message) => console.warn("factbus:", message) } = options;
  const [base = "", keyInUrl = ""] = url.trim().replace(/\/+$/, "").split("/k/");
  if (!/^https?:\/\//.test(base) || !URL.canParse(base)) throw new TypeError(`the bus's URL must look like http://127.0.0.1:28080, not "${base}"`);
  const http = new Http({ base, key: key?.trim() || keyInUrl, patienceMs, log });
  if (!/^[!-~]*$/.test(http.settings.key)) throw new TypeError("the key has a character that no key has");
  return new Bus({ http, caller: new Caller(http, name, false), batchCaller: new Caller(http, name, true) });
}

/** A client of a bus. All its asks share one socket, which closes by itself when it is idle. */
export class Bus extends Client {
  readonly #hires: Hire[] = [];

  /** Offers a capability, from when `run` is called. */
  worker<I = Value>(capability: string, handler: Handler<I>): void;
  worker<I = Value, R extends Output = Output>(capability: string, options: WorkerOptions<I, R>, handler: Handler<I, NoInfer<R>>): void;
  worker<I>(capability: string, ...rest: [Handler<I>] | [WorkerOptions<I>, Handler<I>]): void {
    const [options, handler] = rest.length === 1 ? [{}, rest[0]] : rest;
    const scope = { ...this.scope, http: this.scope.http.with({ patienceMs: Infinity }) };
    this.#hires.push((running) => Worker.connect(scope, capability, options, handler, running));
  }

  /** Works until SIGINT or SIGTERM, and then finishes or hands back its tasks. It throws only if the bus refuses a worker. */
  run(options: RunOptions = {}): Promise<void> {
    return run(this.#hires, options);
  }

  /** A task that was submitted earlier, or by another program. */
  handle<R = Value>(id: string, options: { result?: Schema<R> } = {}): Handle<R> {
    return new Handle(this.scope, { id, caller: this.scope.caller }, options.result);
  }

  /** Publishes a fact, and returns its id. It is a broadcast, which nobody claims, unless `fields` has another `mode`. */
  async publish(type: string, value: string | object = {}, fields: Omit<Draft, "fact_type" | "payload"> = {}): Promise<string> {
    const claw = await this.scope.caller.claw();
    return (await claw.publish(this.scope.http, { mode: "broadcast", ...fields, fact_type: type, payload: toPayload(value) })).fact_id;
  }

  /** Reads a fact as it is now. Of a long payload it has only the start, as have lists and events; see `value`. */
  get(id: string): Promise<Fact> {
    return this.scope.http.get(factPath(id));
  }

  /** The string or the object that a fact holds, whole. */
  value(fact: Fact): Promise<Value> {
    return valueIn(this.scope.http, fact);
  }

  /** Yields every fact that fits, newest first. Its `limit` is the size of a page. */
  query(query: Query = {}): AsyncGenerator<Fact, void> {
    const given = Object.entries(query).filter(([, value]) => value != null);
    return this.scope.http.list("/facts", new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])));
  }

  /** Hears of every change to a fact that passes a filter, from when it has returned. Leaving the loop closes it. */
  watch(filter: Filter = {}, { signal }: WaitOptions = {}): Promise<AsyncIterable<BusEvent> & { close(): void }> {
    return watch(this.scope.http, filter, signal);
  }

  /** Vouches for another's fact. */
  corroborate(id: string): Promise<void> {
    return this.#vote(id, "corroborate");
  }

  /** Disputes another's fact. */
  contradict(id: string): Promise<void> {
    return this.#vote(id, "contradict");
  }

  /** Yields the open questions, newest first. */
  inbox(): AsyncGenerator<Fact, void> {
    return this.query({ fact_type: "factbus.question", state: "published" });
  }

  /** Answers a question. It is sent once. */
  async answer(id: string, answer: string, { by }: { by?: string } = {}): Promise<void> {
    await this.scope.http.postOnce(`${factPath(id)}/answer`, JSON.stringify({ answer, by }));
  }

  /** Signs off. Its tasks stand, and whatever waits for one throws. */
  async close(): Promise<void> {
    await Promise.all([this.scope.caller.close(), this.scope.batchCaller.close()]);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #vote(id: string, verb: string): Promise<void> {
    await (await this.scope.caller.claw()).write(this.scope.http, `${factPath(id)}/${verb}`, {});
  }
}
