import { download, read } from "./download.ts";
import { type DeadError, hasCode } from "./errors.ts";
import type { Handle, Part, WaitOptions } from "./handle.ts";
import { type Inputs, type MapOptions, map } from "./map.ts";
import type { Value } from "./schema.ts";
import { type Scope, within } from "./scope.ts";
import { abandon, ask, type CancelOptions, signalOf, submit, type TaskOptions, taskRequest } from "./submit.ts";
import { seconds, until } from "./time.ts";
import { type Source, type UploadOptions, upload } from "./upload.ts";
import type { Draft, FileRef } from "./wire.ts";

export type AskOptions<R> = TaskOptions<R> & CancelOptions;

export interface QuestionOptions extends CancelOptions {
  /** Only these answers are taken. */
  choices?: string[];
  /** How long it stays open; 30 days by default. */
  deadlineMs?: number;
  /** The answer at the deadline. Without one the question dies. */
  default?: string;
}

/** What both a program and a task can do. In a task, nothing that an earlier attempt asked is asked again, and waiting is free. */
export abstract class Client {
  /** @internal */
  protected readonly scope: Scope;

  /** @internal */
  constructor(scope: Scope) {
    this.scope = scope;
  }

  /** Gives a task to whoever has a capability, and returns the result. If the task dies, it throws a DeadError. */
  ask<R = Value>(capability: string, input: string | object, options: AskOptions<R> = {}): Promise<R> {
    return ask(this.scope, taskRequest(capability, input, options), options);
  }

  /** Returns once the task is stored. */
  submit<R = Value>(capability: string, input: string | object, options: TaskOptions<R> = {}): Promise<Handle<R>> {
    return submit(this.scope, this.scope.caller, taskRequest(capability, input, options));
  }

  /** Yields the answer as it is made, and last the result. Leaving the loop early cancels the task. */
  async *stream<R = Value>(capability: string, input: string | object, options: AskOptions<R> = {}): AsyncGenerator<Part<R>, void> {
    const signal = signalOf(options);
    const submitted = submit(this.scope, this.scope.caller, taskRequest(capability, input, { ...options, stream: true }), signal);
    let isWanted = false;
    try {
      for await (const part of (await until(within(this.scope, signal), submitted)).stream({ signal })) {
        isWanted = part.type === "result";
        yield part;
      }
    } catch (error) {
      isWanted = !signal?.aborted;
      throw error;
    } finally {
      if (!isWanted) await abandon(this.scope, [submitted]);
    }
  }

  /** Makes a task of each input, and yields the results in order. It reads the inputs only as it has room. Leaving the loop early cancels the rest. */
  map<R = Value>(capability: string, inputs: Inputs, options: MapOptions<R> = {}): AsyncGenerator<R, void> {
    return map(this.scope, capability, inputs, options, false) as AsyncGenerator<R, void>;
  }

  /** Is map, but yields the DeadError of a task that dies, and goes on. */
  mapSettled<R = Value>(capability: string, inputs: Inputs, options: MapOptions<R> = {}): AsyncGenerator<R | DeadError, void> {
    return map(this.scope, capability, inputs, options, true);
  }

  /** Returns a person's answer. */
  question(text: string, options: QuestionOptions = {}): Promise<string> {
    return ask(this.scope, { draft: questionDraft(text, options) }, options);
  }

  /** Reports whether a person says yes. */
  async approve(text: string, options: Omit<QuestionOptions, "choices"> = {}): Promise<boolean> {
    try {
      await ask(this.scope, { draft: questionDraft(text, options, true) }, options);
      return true;
    } catch (error) {
      if (hasCode(error, "declined")) return false;
      throw error;
    }
  }

  /** Stores a file, for a task's or a fact's `files`. Unless a fact names it, it goes after a day. */
  upload(source: Source, options: UploadOptions = {}): Promise<FileRef> {
    return upload(this.scope.http, source, { ...options, signal: within(this.scope, options.signal) });
  }

  /** Saves a fact's file at a path, which gets all of it, checked, or stays as it was. */
  download(file: FileRef, path: string, { signal }: WaitOptions = {}): Promise<void> {
    return download(this.scope.http, file, path, within(this.scope, signal));
  }

  /** Yields the bytes of a fact's file. It throws at the end if they do not match their hash. */
  read(file: FileRef, { signal }: WaitOptions = {}): AsyncGenerator<Uint8Array, void> {
    return read(this.scope.http, file, within(this.scope, signal));
  }
}

function questionDraft(text: string, options: QuestionOptions, approval = false): Draft {
  const question = { approval, choices: options.choices, deadline_seconds: seconds(options.deadlineMs), default: options.default };
  return { fact_type: "factbus.question", payload: { text }, question };
}
