import { setMaxListeners } from "node:events";
import type { Claw } from "./claw.ts";
import { gather } from "./context.ts";
import { Failure, hasCode, messageOf } from "./errors.ts";
import type { Http } from "./http.ts";
import { shorten, withLongPayload } from "./payload.ts";
import { Renewal } from "./renewal.ts";
import { check, type Schema, toPayload, toValue } from "./schema.ts";
import type { Scope } from "./scope.ts";
import { type Attempt, Task } from "./task.ts";
import { atMost, ignore, seconds } from "./time.ts";
import { type Draft, type FileRef, factPath, type Receipt, type SparseFact, type Usage } from "./wire.ts";

/** How long a handler is waited for once its signal has aborted. */
export const windDownMs = 1000;

// biome-ignore lint/suspicious/noConfusingVoidType: a handler may return nothing
export type Output = string | object | void;
export type Handler<I, R extends Output = Output> = (task: Task<I>) => R | Promise<R>;

/** What the jobs of one worker share. */
export interface Shift<I> {
  scope: Scope;
  claw: Claw;
  handler: Handler<I>;
  input: Schema<I> | undefined;
  result: Schema<unknown> | undefined;
  leaseMs: number;
  timeoutMs: number | undefined;
  isStopping: () => boolean;
  /** It aborts when the worker gives up reporting. */
  reporting: AbortSignal;
}

/** One claim, from its assignment to the report. */
export class Job<I> implements Attempt {
  readonly id: string;
  readonly number: number;
  readonly renewal: Renewal;
  readonly attached: FileRef[] = [];
  usage: Usage | undefined;
  stopped: Error | undefined;
  /** It was stopped while its handler ran. */
  isWindingDown = false;
  readonly #fact: SparseFact;
  readonly #shift: Shift<I>;
  readonly #http: Http;
  #controller: AbortController | undefined;
  #onStop = ignore;
  #deadline: NodeJS.Timeout | undefined;
  #timedOut = false;

  constructor(shift: Shift<I>, fact: SparseFact) {
    this.id = fact.fact_id;
    this.number = fact.attempt ?? 0;
    this.#fact = fact;
    this.#shift = shift;
    this.#http = shift.scope.http.with({ taskId: this.id });
    const lost = (error: unknown) => this.stop(new Error(`the claim is over: ${messageOf(error)}`));
    this.renewal = new Renewal(shift.leaseMs / 3, fact.stream ?? false, (request) => this.#write("renew", request), lost);
  }

  /** It is made when first used, since most short tasks never do. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      setMaxListeners(0, this.#controller.signal);
      if (this.stopped) this.#controller.abort(this.stopped);
    }
    return this.#controller.signal;
  }

  stop(why: Error): void {
    if (this.stopped) return;
    this.stopped = why;
    this.#controller?.abort(why);
    this.#onStop();
  }

  /** Runs the handler and reports the outcome. It returns the bus's answer, if there is one. */
  async run(): Promise<Receipt | undefined> {
    try {
      const output = await this.#handle();
      await this.renewal.flush();
      return await this.#resolve(output);
    } catch (error) {
      if (this.#timedOut) return this.#fail(this.stopped);
      if (!this.stopped) return this.#fail(error);
      if (this.usage) await this.release(); // the usage counts even if the claim is over
      return undefined;
    }
  }

  /** If this is lost, so is the claim, or signing off hands it back. */
  async release(): Promise<undefined> {
    await this.#write("release", { usage: this.usage }).catch(ignore);
  }

  async #handle(): Promise<Output> {
    const { scope, handler, input, timeoutMs } = this.#shift;
    if (timeoutMs !== undefined) this.#limitTime(timeoutMs, timeoutMs, performance.now());
    const handled = gather(this.#http, this.#fact, input, this).then((given) =>
      handler(new Task({ ...scope, http: this.#http, attempt: this }, this, given)),
    );
    try {
      return await new Promise((resolve, reject) => {
        handled.then(resolve, reject);
        this.#onStop = () => {
          this.isWindingDown = true;
          atMost(windDownMs, handled).then(() => reject(this.stopped));
        };
      });
    } finally {
      this.#onStop = ignore;
      clearTimeout(this.#deadline);
      this.#deadline = undefined;
    }
  }

  /** The time in which the task waits does not count, and the bus knows how long that was. */
  #limitTime(afterMs: number, limitMs: number, began: number): void {
    this.#deadline = setTimeout(async () => {
      const receipt = await this.#write("renew", {}).catch(() => undefined);
      const leftMs = limitMs + ((receipt?.waited_seconds ?? 0) + (receipt?.waits ? 1 : 0)) * 1000 - (performance.now() - began);
      if (!this.#deadline || this.stopped) return;
      if (leftMs > 0) return this.#limitTime(leftMs, limitMs, began);
      this.#timedOut = true;
      this.stop(new DOMException(`timed out after ${limitMs} ms`, "TimeoutError"));
    }, afterMs);
  }

  async #resolve(output: Output): Promise<Receipt | undefined> {
    const { result: schema, reporting, isStopping } = this.#shift;
    let payload = toPayload(output ?? {});
    if (schema) payload = toPayload((await check("the result", toValue(payload as Record<string, unknown>), schema)) as object);
    const result: Draft = {
      fact_type: `${shorten(this.#fact.fact_type, 240)}.result`,
      mode: "broadcast",
      payload,
      files: this.attached.length > 0 ? this.attached : undefined,
    };
    const send = (draft: Draft) => this.#write("resolve", { result_facts: [draft], usage: this.usage, next: !isStopping() });
    try {
      return await withLongPayload(this.#http, result, send, reporting);
    } catch (error) {
      if (hasCode(error, "conflict")) return undefined; // the task already has another result, which stands
      throw error;
    }
  }

  async #fail(error: unknown): Promise<Receipt | undefined> {
    const { log } = this.#http.settings;
    const { outcome, retryAfterMs } = error instanceof Failure ? error : { outcome: "failed", retryAfterMs: undefined };
    log(`task ${this.id}, attempt ${this.number}: ${outcome}: ${outcome === "failed" && error instanceof Error ? error.stack : messageOf(error)}`);
    await this.renewal.flush();
    const request = { error: shorten(messageOf(error), 2000), outcome, retry_after_seconds: seconds(retryAfterMs), usage: this.usage };
    return this.#write("fail", request).catch((refusal) => void log(`the failure of task ${this.id} could not be reported: ${messageOf(refusal)}`));
  }

  #write(verb: string, body: object): Promise<Receipt> {
    return this.#shift.claw.write(this.#http, `${factPath(this.id)}/${verb}`, { ...body, attempt: this.number }, this.#shift.reporting);
  }
}
