import type { Caller } from "./caller.ts";
import { Handle } from "./handle.ts";
import { type Schema, toPayload } from "./schema.ts";
import { type Scope, within } from "./scope.ts";
import { atMost, either, seconds, until } from "./time.ts";
import { upload } from "./upload.ts";
import type { Draft, FileRef } from "./wire.ts";

export interface CancelOptions {
  /** Cancels the task. */
  signal?: AbortSignal;
  /** Cancels the task if it has not ended by then. */
  timeoutMs?: number;
}

export interface TaskOptions<R> {
  /** The type of the result, which is checked. */
  result?: Schema<R>;
  /** Paths to upload, or files that are on the bus. */
  files?: (string | FileRef)[];
  /** Ids of tasks that must be resolved first. Their results are among its inputs. */
  after?: string[];
  /** Ids of facts that the worker is handed. */
  inputs?: string[];
  /** The name of a conversation. The worker is handed its earlier turns. */
  thread?: string;
  /** Groups take turns. */
  group?: string;
  /** The most tokens that the task and its descendants may spend. */
  budget?: number;
  /** The same key gets the first task again, for as long as that is kept. */
  idempotencyKey?: string;
  /** From 0, the most urgent, to 7. */
  priority?: number;
  maxAttempts?: number;
  delayMs?: number;
  /** Keeps what the worker writes, for Handle.stream. */
  stream?: boolean;
}

export interface Request<R> {
  draft: Draft;
  files?: TaskOptions<R>["files"];
  result?: Schema<R>;
}

export function taskRequest<R>(capability: string, input: string | object, options: TaskOptions<R>): Request<R> {
  const inputs = [...(options.after ?? []), ...(options.inputs ?? [])];
  const draft: Draft = {
    fact_type: options.thread ? `thread.${options.thread}` : `${capability}.request`,
    semantic_kind: "request",
    need_capabilities: [capability],
    payload: inputs.length > 0 ? { ...toPayload(input), input_fact_ids: inputs } : toPayload(input),
    after: options.after,
    group: options.group,
    budget_tokens: options.budget,
    idempotency_key: options.idempotencyKey,
    priority: options.priority,
    max_attempts: options.maxAttempts,
    delay_seconds: seconds(options.delayMs),
    stream: options.stream,
  };
  return { draft, files: options.files, result: options.result };
}

export async function uploadAll(scope: Scope, files: (string | FileRef)[], signal?: AbortSignal): Promise<FileRef[]> {
  const uploaded: FileRef[] = [];
  for (const file of files) uploaded.push(typeof file === "string" ? await upload(scope.http, file, { signal: within(scope, signal) }) : file);
  return uploaded;
}

/** Publishes a task or a question. Within a task it is a child, which a later attempt gets again. */
export async function submit<R>(scope: Scope, caller: Caller, { draft, files, result }: Request<R>, signal?: AbortSignal): Promise<Handle<R>> {
  const stop = within(scope, signal);
  const sent = {
    ...draft,
    files: files && (await uploadAll(scope, files, signal)),
    parent_fact_id: scope.attempt?.id,
    parent_attempt: scope.attempt?.number,
  };
  stop?.throwIfAborted();
  return caller.listening(async (claw) => {
    stop?.throwIfAborted();
    const { gaps } = caller;
    const fact = await claw.publish(scope.http, sent, stop);
    return new Handle(scope, { id: fact.fact_id, caller, fact, gaps }, result);
  });
}

export function signalOf({ signal, timeoutMs }: CancelOptions): AbortSignal | undefined {
  return either(signal, timeoutMs === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeoutMs)));
}

/** Submits a task and waits for its result. An abort cancels it. */
export async function ask<R>(scope: Scope, request: Request<R>, options: CancelOptions): Promise<R> {
  const signal = signalOf(options);
  const submitted = submit(scope, scope.caller, request, signal);
  try {
    return await (await until(within(scope, signal), submitted)).result({ signal });
  } catch (error) {
    if (signal?.aborted) await abandon(scope, [submitted]);
    throw error;
  }
}

/** Cancels tasks that nobody waits for any more. Those of a task that is being stopped stand, for its next attempt. */
export async function abandon(scope: Scope, submitted: Promise<Handle<unknown>>[]): Promise<void> {
  if (scope.attempt?.signal.aborted) return;
  await atMost(3000, Promise.allSettled(submitted.map(async (handle) => (await handle).cancel())));
}
