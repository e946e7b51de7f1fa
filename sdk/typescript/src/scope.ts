import type { Caller } from "./caller.ts";
import { hasCode } from "./errors.ts";
import type { Http } from "./http.ts";
import { either, ignore, sleep } from "./time.ts";
import { factPath } from "./wire.ts";

/** A shorter wait is not worth telling the bus of, since that takes writes. */
const briefWaitMs = 50;
/** The bus keeps only so many waits of one task, and refuses another until one has ended. */
const tellAgainMs = 5000;

/** For whom asks are made: a program, or one attempt of a task. */
export interface Scope {
  http: Http;
  caller: Caller;
  batchCaller: Caller;
  attempt?: { readonly id: string; readonly number: number; readonly signal: AbortSignal };
}

/** A signal that also aborts when the scope's task is stopped. */
export const within = (scope: Scope, signal: AbortSignal | undefined) => either(scope.attempt?.signal, signal);

/** Tells the bus that the scope's task, if it has one, waits for a fact. Call the result when the wait is over. */
export function tellOfWait({ http, attempt }: Scope, id: string): (gaveUp?: boolean) => void {
  if (!attempt) return ignore;
  const path = `${factPath(attempt.id)}/wait`;
  const body = { attempt: attempt.number, for: id };
  let telling: AbortController | undefined;
  const tell = async (signal: AbortSignal) => {
    const isFull = (error: unknown) => hasCode(error, "no_slot");
    while (await http.post(path, body, signal).then(() => false, isFull)) await sleep(tellAgainMs, signal);
  };
  const timer = setTimeout(() => {
    telling = new AbortController();
    tell(telling.signal).catch(ignore);
  }, briefWaitMs);
  return (gaveUp) => {
    clearTimeout(timer);
    telling?.abort();
    // The bus sees a fact's end for itself. A holder that is being stopped should be parked, and so says nothing either.
    if (telling && gaveUp && !attempt.signal.aborted) http.post(path, { ...body, stop: true }, AbortSignal.timeout(5000)).catch(ignore);
  };
}

/** Waits for work that ends with a fact, at no cost to the scope's task. */
export async function waitFor<T>(scope: Scope, id: string, work: Promise<T>): Promise<T> {
  const over = tellOfWait(scope, id);
  let gaveUp = true;
  try {
    const value = await work;
    gaveUp = false;
    return value;
  } finally {
    over(gaveUp);
  }
}
