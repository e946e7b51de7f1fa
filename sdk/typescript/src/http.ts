import { BusError, hasCode, isTemporary, messageOf } from "./errors.ts";
import { sleep } from "./time.ts";
import type { Refusal } from "./wire.ts";

/** Longer than any wait that a request asks the bus for. */
const answerPatienceMs = 45_000;

export interface Settings {
  base: string;
  key: string;
  /** How long a request is tried again while the bus is away. */
  patienceMs: number;
  log: (message: string) => void;
  /** The task for which requests are made. A worker's key can read that task's inputs only so. */
  taskId?: string;
}

/** Requests to one bus. */
export class Http {
  readonly settings: Settings;

  constructor(settings: Settings) {
    this.settings = settings;
  }

  with(changes: Partial<Settings>): Http {
    return new Http({ ...this.settings, ...changes });
  }

  headers(): Record<string, string> {
    const { key, taskId } = this.settings;
    return { ...(key && { Authorization: `Bearer ${key}` }), ...(taskId && { "Factbus-Task": taskId }) };
  }

  get<T>(path: string, signal?: AbortSignal): Promise<T> {
    return this.retry(async () => (await this.#exchange<T>(path, undefined, signal)).body, signal);
  }

  /** Sends a write that is safe to repeat. */
  post<T>(path: string, body: object, signal?: AbortSignal): Promise<T> {
    return this.retry(() => this.postOnce(path, JSON.stringify(body), signal), signal);
  }

  async postOnce<T>(path: string, json: string, signal?: AbortSignal): Promise<T> {
    return (await this.#exchange<T>(path, json, signal)).body;
  }

  /** Yields the items of every page, and fetches each page when it is reached. */
  async *list<T>(path: string, query: URLSearchParams): AsyncGenerator<T, void> {
    for (;;) {
      const { body, headers } = await this.retry(() => this.#exchange<T[]>(`${path}?${query}`));
      yield* body;
      const cursor = new URLSearchParams(headers.get("Link")?.match(/\?([^>]*)>/)?.[1]).get("cursor");
      if (!cursor) return;
      query.set("cursor", cursor);
    }
  }

  /** Tries until the error is not temporary or patience is spent. A rate limit costs no patience, since the bus is there. */
  async retry<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    for (let since = performance.now(), tries = 0; ; tries++) {
      try {
        return await attempt();
      } catch (error) {
        signal?.throwIfAborted();
        if (hasCode(error, "rate_limited")) since = performance.now();
        if (!isTemporary(error) || performance.now() - since >= this.settings.patienceMs) throw error;
        if (tries === 3 && error.code !== "rate_limited") this.settings.log(`${error.message}; trying again`);
        // The jitter keeps a fleet from returning to a restarted bus all at once.
        await sleep(Math.max(error.retryAfterMs, (Math.min(100 * 2 ** tries, 5000) * (1 + Math.random())) / 2), signal);
      }
    }
  }

  /** Makes one try, and returns the response to a request that was not refused. */
  async fetch(url: string, init: RequestInit): Promise<Response> {
    const response = await fetch(url, init).catch((error) => this.away(error));
    if (response.ok) return response;
    const text = await response.text().catch(() => "");
    throw refusalOf(response.status, parse(text) ?? text, Number(response.headers.get("Retry-After")));
  }

  away(error: unknown): never {
    const cause = error instanceof TypeError ? (error.cause ?? error) : error;
    throw new BusError("away", `no bus answers at ${this.settings.base}: ${messageOf(cause)}`, { cause });
  }

  async #exchange<T>(path: string, json?: string, signal?: AbortSignal): Promise<{ body: T; headers: Headers }> {
    signal?.throwIfAborted();
    // AbortSignal.any would leave a trace of each request on a signal that lasts as long as a worker.
    const request = new AbortController();
    const abort = () => request.abort(new Error("the request timed out"));
    const timer = setTimeout(abort, answerPatienceMs);
    signal?.addEventListener("abort", abort);
    try {
      const headers = { ...this.headers(), "Content-Type": "application/json" };
      const response = await this.fetch(this.settings.base + path, { method: json ? "POST" : "GET", headers, body: json, signal: request.signal });
      const text = await response.text().catch((error) => this.away(error));
      const body = parse(text);
      if (body === undefined) throw refusalOf(response.status, text);
      return { body: body as T, headers: response.headers };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }
}

export function refusalOf(status: number, body: unknown, retryAfterSeconds = 0): BusError {
  const { code, error } = (body ?? {}) as Partial<Refusal>;
  if (code && error) return new BusError(code, error, { retryAfterMs: (retryAfterSeconds || 0) * 1000 });
  if (status >= 500 || status === 429) return new BusError("away", `a gateway or a bucket answered ${status}`);
  return new BusError(
    "not_a_bus",
    `the answer, of status ${status}, is not a bus's; check the URL and the key: ${JSON.stringify(body).slice(0, 300)}`,
  );
}

export function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
