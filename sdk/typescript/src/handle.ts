import { type Awaited, resultsOf } from "./ending.ts";
import { filesOf, valueOfAll } from "./payload.ts";
import { check, type Schema, type Value } from "./schema.ts";
import { type Scope, tellOfWait, waitFor, within } from "./scope.ts";
import { ignore, until } from "./time.ts";
import { type FileRef, factPath, type SparseFact, type StreamPage, type Usage } from "./wire.ts";

/** A piece of a stream. After `restart` the text so far is void. After `cut` no more text comes, though the result is whole. */
export type Part<R> = { type: "text" | "progress"; text: string } | { type: "restart" | "cut" } | { type: "result"; result: R };

export interface WaitOptions {
  /** Ends the wait, and leaves the task standing. */
  signal?: AbortSignal;
}

/** A task on the bus. */
export class Handle<R = Value> {
  readonly id: string;
  readonly #scope: Scope;
  readonly #awaited: Awaited;
  readonly #schema: Schema<R> | undefined;
  #results: SparseFact[] | undefined;
  #fetching: Promise<unknown> | undefined;

  /** @internal */
  constructor(scope: Scope, awaited: Awaited, schema: Schema<R> | undefined) {
    this.id = awaited.id;
    this.#scope = scope;
    this.#awaited = awaited;
    this.#schema = schema;
  }

  /** Waits for the result. If the task dies, it throws a DeadError. */
  async result({ signal }: WaitOptions = {}): Promise<R> {
    const results = this.#results ?? (await waitFor(this.#scope, this.id, this.fetchResults(signal)));
    return check(`the result of task ${this.id}`, await valueOfAll(this.#scope.http, results, within(this.#scope, signal)), this.#schema);
  }

  /** Waits for the result, and lists its files. */
  async files({ signal }: WaitOptions = {}): Promise<FileRef[]> {
    return (await waitFor(this.#scope, this.id, this.fetchResults(signal))).flatMap(filesOf);
  }

  /** Yields a task's stream from its beginning, and last its result. The task must have been submitted with `stream`. */
  async *stream({ signal }: WaitOptions = {}): AsyncGenerator<Part<R>, void> {
    const http = this.#scope.http.with({ patienceMs: Infinity });
    const stop = within(this.#scope, signal);
    const over = tellOfWait(this.#scope, this.id);
    let page: StreamPage = { chunks: [], next: 0, ended: false };
    let textAttempt: number | undefined;
    try {
      while (!page.ended) {
        page = await http.get(`${factPath(this.id)}/stream?from=${page.next}&wait_seconds=20`, stop);
        for (const { text, progress, attempt, cut } of page.chunks) {
          if (progress) yield { type: "progress", text: progress };
          if (text) {
            if (textAttempt && attempt !== textAttempt) yield { type: "restart" };
            textAttempt = attempt;
            yield { type: "text", text };
          }
          if (cut) yield { type: "cut" };
        }
      }
    } finally {
      over(!page.ended);
    }
    yield { type: "result", result: await this.result({ signal }) };
  }

  /** Kills the task and its unfinished descendants. It is for the program that submitted it, or an admin. */
  async cancel(): Promise<void> {
    const claw = await this.#awaited.caller.claw();
    await claw.write(this.#scope.http, `${factPath(this.id)}/cancel`, {}, this.#scope.attempt?.signal);
  }

  /** The usage so far of the task and all its descendants. */
  usage(): Promise<Usage> {
    return this.#scope.http.get(`${factPath(this.id)}/usage`, this.#scope.attempt?.signal);
  }

  /** @internal */
  async fetchResults(signal?: AbortSignal): Promise<SparseFact[]> {
    const stop = within(this.#scope, signal);
    if (this.#fetching && !this.#results) await until(stop, this.#fetching.catch(ignore)); // if that wait was given up, this one takes over
    if (!this.#results) {
      const fetching = resultsOf(this.#scope.http, this.#awaited, stop);
      this.#fetching = fetching;
      this.#results = await fetching;
    }
    return this.#results;
  }
}
