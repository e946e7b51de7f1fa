import { setMaxListeners } from "node:events";
import { DeadError } from "./errors.ts";
import type { Handle } from "./handle.ts";
import { type Scope, within } from "./scope.ts";
import { abandon, type CancelOptions, signalOf, submit, type TaskOptions, taskRequest, uploadAll } from "./submit.ts";
import { Bell, ignore, until } from "./time.ts";

export type Inputs = Iterable<string | object> | AsyncIterable<string | object>;

export interface MapOptions<R> extends Omit<TaskOptions<R>, "idempotencyKey" | "thread" | "stream">, CancelOptions {
  /** How many tasks may be ahead of the result that is yielded next; 100 by default. */
  window?: number;
}

/** Yields each input's result in order. A task that dies gives its DeadError if `settle` is set, and otherwise throws it. */
export async function* map<R>(
  scope: Scope,
  capability: string,
  inputs: Inputs,
  options: MapOptions<R>,
  settle: boolean,
): AsyncGenerator<R | DeadError, void> {
  const { window = 100 } = options;
  if (!(window >= 1)) throw new RangeError(`window must be at least 1, not ${window}`);
  const signal = signalOf(options);
  const stop = within(scope, signal);
  const each = { ...options, files: options.files && (await uploadAll(scope, options.files, signal)) };
  const left = new AbortController();
  setMaxListeners(0, left.signal);
  const ahead: Promise<Handle<R>>[] = [];
  const room = new Bell();
  const news = new Bell();
  let fed = false;

  // It runs aside, so that a source which is slow holds up no result.
  const feeding = (async () => {
    for await (const input of inputs) {
      if (left.signal.aborted || stop?.aborted) return;
      const submitted = submit(scope, scope.batchCaller, taskRequest(capability, input, each), left.signal);
      submitted.then((handle) => handle.fetchResults(left.signal)).catch(ignore); // the reader meets any error in its turn
      ahead.push(submitted);
      news.ring();
      if (ahead.length >= window) await room.wait();
      if (left.signal.aborted) return;
    }
  })();
  feeding.catch(ignore).then(() => {
    fed = true;
    news.ring();
  });

  let failed = false;
  try {
    while (ahead.length > 0 || !fed) {
      const [next] = ahead;
      if (!next) {
        await until(stop, news.wait());
        continue;
      }
      const result = await (await until(stop, next)).result({ signal }).catch((error) => {
        if (settle && error instanceof DeadError) return error;
        throw error;
      });
      ahead.shift();
      room.ring();
      yield result;
    }
    await feeding;
    stop?.throwIfAborted();
  } catch (error) {
    failed = !signal?.aborted;
    throw error;
  } finally {
    left.abort();
    room.ring();
    if (!(failed && scope.attempt)) await abandon(scope, ahead); // a task's next attempt gets them again
  }
}
