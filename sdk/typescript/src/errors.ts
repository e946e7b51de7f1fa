import type { Fact } from "./wire.ts";

/** A refusal, with the bus's code and message. The code is `away` if no answer came, and then a write may or may not have happened. */
export class BusError extends Error {
  override name = "BusError";
  readonly code: string;
  readonly retryAfterMs: number;

  constructor(code: string, message: string, options: { retryAfterMs?: number; cause?: unknown } = {}) {
    super(message, options);
    this.code = code;
    this.retryAfterMs = options.retryAfterMs ?? 0;
  }
}

/** A task or a question has died. The code is the reason, such as `rejected` or `budget_spent`. */
export class DeadError extends BusError {
  override name = "DeadError";
  readonly fact: Fact;

  constructor(fact: Fact) {
    super(fact.dead_reason, `${fact.question ? "question" : "task"} ${fact.fact_id} is dead (${fact.dead_reason})\n${fact.last_error}`.trim());
    this.fact = fact;
  }
}

export const hasCode = (error: unknown, ...codes: string[]): error is BusError => error instanceof BusError && codes.includes(error.code);

export const isTemporary = (error: unknown) => hasCode(error, "away", "rate_limited", "unavailable");

export const messageOf = (error: unknown) => (error instanceof Error ? error.message || error.name : String(error));

/** An error of a handler's that says whose fault it was. Any other error costs the task an attempt. */
export abstract class Failure extends Error {
  abstract readonly outcome: string;
  /** How long the task or the worker waits. Without it the bus chooses, and waits longer each time. */
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: { retryAfterMs?: number; cause?: unknown } = {}) {
    super(message, options);
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** No retry can help, so the task dies now. */
export class Never extends Failure {
  readonly outcome = "never";
}

/** The task cannot be done yet. It waits, at no cost. */
export class Later extends Failure {
  readonly outcome = "later";
}

/** The worker's back end wants fewer requests. The worker rests, at no cost to the task. */
export class Throttled extends Failure {
  readonly outcome = "throttled";
}

/** The worker's back end is down. The worker rests, and is then tried with one task. */
export class Unavailable extends Failure {
  readonly outcome = "unavailable";
}
