import { setTimeout as delay } from "node:timers/promises";

/** Sleeps, or throws the signal's reason. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** Waits for work to end in any way, but no longer than ms. */
export async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  const over = new AbortController();
  await Promise.race([work, sleep(ms, over.signal)]).catch(ignore);
  over.abort();
}

/** Stops waiting for work when the signal aborts. The work goes on. */
export function until<T>(signal: AbortSignal | undefined, work: Promise<T>): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** A signal that aborts with either. */
export function either(a: AbortSignal | undefined, b: AbortSignal | undefined): AbortSignal | undefined {
  return a && b ? AbortSignal.any([a, b]) : (a ?? b);
}

export const seconds = (ms: number | undefined) => (ms === undefined ? undefined : ms / 1000);

export function ignore(): void {}

/** Wakes the one that waits, if it does. */
export class Bell {
  ring = ignore;

  wait(): Promise<void> {
    return new Promise((resolve) => {
      this.ring = resolve;
    });
  }
}
