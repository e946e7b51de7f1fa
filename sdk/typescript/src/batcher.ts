import { type Http, refusalOf } from "./http.ts";
import type { BatchResponse } from "./wire.ts";

const mostWrites = 100;
const mostBytes = 1 << 20;

interface Write {
  json: string;
  resolve: (body: unknown) => void;
  reject: (error: unknown) => void;
}

/** Gathers writes into POST /batch. Those that come while one is under way go in the next. */
export class Batcher {
  readonly #http: Http;
  readonly #queue: Write[] = [];
  #sending = false;

  constructor(http: Http) {
    this.#http = http;
  }

  call<T>(path: string, body: string): Promise<T> {
    if (!this.#sending) setImmediate(() => this.#drain());
    this.#sending = true;
    return new Promise((resolve, reject) => {
      this.#queue.push({ json: `{"path":${JSON.stringify(path)},"body":${body}}`, resolve: resolve as Write["resolve"], reject });
    });
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      const writes = this.#take();
      try {
        const { responses } = await this.#http.postOnce<BatchResponse>("/batch", `{"requests":[${writes.map((write) => write.json)}]}`);
        for (const [i, { status, body }] of responses.entries()) {
          if (status < 400) writes[i]?.resolve(body);
          else writes[i]?.reject(refusalOf(status, body));
        }
      } catch (error) {
        for (const write of writes) write.reject(error);
      }
    }
    this.#sending = false;
  }

  #take(): Write[] {
    let bytes = 0;
    const end = this.#queue.findIndex((write, i) => {
      bytes += Buffer.byteLength(write.json);
      return i === mostWrites || (i > 0 && bytes > mostBytes);
    });
    return this.#queue.splice(0, end < 0 ? Infinity : end);
  }
}
