import { Client } from "./client.ts";
import type { Given, Turn } from "./context.ts";
import { hasCode } from "./errors.ts";
import { valueIn } from "./payload.ts";
import type { Renewal } from "./renewal.ts";
import type { Value } from "./schema.ts";
import type { Scope } from "./scope.ts";
import type { Source, UploadOptions } from "./upload.ts";
import type { FileRef, Usage } from "./wire.ts";

/** The attempt that a Task speaks for. */
export interface Attempt {
  readonly id: string;
  readonly number: number;
  readonly signal: AbortSignal;
  readonly renewal: Renewal;
  readonly attached: FileRef[];
  usage: Usage | undefined;
}

/** What a handler is given: one attempt at a task. */
export class Task<I = Value> extends Client {
  readonly id: string;
  /** It counts from 1. */
  readonly attempt: number;
  readonly input: I;
  /** The facts that the caller named in `after` and `inputs`. */
  readonly inputs: Value[];
  /** The earlier turns of its thread, oldest first. */
  readonly history: Turn[];
  /** Those of the task, its inputs and its thread, under names that do not clash. */
  readonly files: FileRef[];
  readonly #attempt: Attempt;

  /** @internal */
  constructor(scope: Scope, attempt: Attempt, given: Given<I>) {
    super(scope);
    this.id = attempt.id;
    this.attempt = attempt.number;
    this.input = given.input;
    this.inputs = given.inputs;
    this.history = given.history;
    this.files = given.files;
    this.#attempt = attempt;
  }

  /** It aborts when the task is cancelled, times out, or goes to another worker. Pass it to whatever the handler waits for. */
  get signal(): AbortSignal {
    return this.#attempt.signal;
  }

  /** Tells the caller how it is going. */
  progress(line: string): void {
    this.#attempt.renewal.addLine(line);
  }

  /** Adds to the answer of a caller that streams. The handler still returns the whole result. */
  write(text: string): void {
    this.#attempt.renewal.addText(text);
  }

  /** Adds to the attempt's usage, which is reported however it ends. */
  spend({
    model,
    inputTokens = 0,
    outputTokens = 0,
    cost = 0,
  }: {
    model?: string;
    inputTokens?: number;
    outputTokens?: number;
    cost?: number;
  }): void {
    // The bus would refuse the result with it.
    if (![inputTokens, outputTokens].every((tokens) => Number.isInteger(tokens) && tokens >= 0) || !(Number.isFinite(cost) && cost >= 0)) {
      throw new RangeError(`usage must be whole tokens and a cost, none below 0, not ${inputTokens}, ${outputTokens} and ${cost}`);
    }
    const before = this.#attempt.usage;
    this.#attempt.usage = {
      model: model ?? before?.model,
      input_tokens: (before?.input_tokens ?? 0) + inputTokens,
      output_tokens: (before?.output_tokens ?? 0) + outputTokens,
      cost: (before?.cost ?? 0) + cost,
    };
  }

  /** Adds a file to the result. One that is on the bus already is not copied. */
  async attach(file: Source | FileRef, options: UploadOptions = {}): Promise<void> {
    const isStored = typeof file === "object" && "blob_id" in file;
    this.#attempt.attached.push(isStored ? { ...file, name: options.name ?? file.name } : await this.upload(file, options));
  }

  /** Does a step and records what it gives, as JSON, unless an earlier attempt has. A step that is cut off before its record is done again. */
  async once<T>(name: string, step: () => T | Promise<T>): Promise<T> {
    if (!name) throw new TypeError("a step needs a name");
    const { http, caller } = this.scope;
    const claw = await caller.claw();
    const draft = { fact_type: "factbus.step", step: name, parent_fact_id: this.id, parent_attempt: this.attempt };
    const record = await claw.publish(http, { ...draft, only_repeat: true }, this.signal).catch(async (error) => {
      if (!hasCode(error, "not_found")) throw error;
      const value = await step();
      return claw.publish(http, { ...draft, payload: typeof value === "string" ? { text: value } : { value } }, this.signal);
    });
    const recorded = await valueIn(http, record, this.signal);
    return (typeof recorded === "string" ? recorded : recorded.value) as T;
  }
}
