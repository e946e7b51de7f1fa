import { hasCode } from "./errors.ts";
import { shorten } from "./payload.ts";
import type { Chunk, RenewRequest } from "./wire.ts";

// Each renewal is a write, so what a handler tells is gathered for a while.
const progressEveryMs = 1000;
const streamEveryMs = 100;
/** Well under what the bus takes in one renewal. */
const mostBytes = 24_000;
const mostLinesWithoutStream = 100;

type Send = (request: Pick<RenewRequest, "chunks" | "sequence">) => Promise<unknown>;

/** Keeps a claim, and carries its progress and its stream. */
export class Renewal {
  readonly #send: Send;
  readonly #lost: (error: unknown) => void;
  readonly #everyMs: number;
  readonly #streams: boolean;
  readonly #outbox: Chunk[] = [];
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<void> | undefined;
  #sequence = 0;
  /** When chunks may next be sent. */
  #turn: number;
  #stopped = false;

  constructor(everyMs: number, streams: boolean, send: Send, lost: (error: unknown) => void) {
    this.#send = send;
    this.#lost = lost;
    this.#everyMs = everyMs;
    this.#streams = streams;
    this.#turn = streams ? 0 : performance.now() + progressEveryMs; // so that all the lines of a short task share one write
    this.#schedule();
  }

  addText(text: string): void {
    if (!this.#streams) return;
    for (const piece of text.match(/.{1,1000}/gsu) ?? []) {
      const last = this.#outbox.at(-1);
      if (last?.text && last.text.length < 1000) last.text += piece;
      else this.#add({ text: piece });
    }
  }

  addLine(line: string): void {
    if (!this.#streams && this.#outbox.length >= mostLinesWithoutStream) this.#outbox.shift();
    if (line) this.#add({ progress: shorten(line, 2000) });
  }

  /** Sends all that is left, since the bus takes nothing after the attempt's end. */
  async flush(): Promise<void> {
    while (this.#sending || this.#outbox.length > 0) await (this.#sending ?? this.#renew());
  }

  stop(): void {
    this.#stopped = true;
    this.#outbox.length = 0;
    clearTimeout(this.#timer);
  }

  #add(chunk: Chunk): void {
    if (!this.#stopped && this.#outbox.push(chunk) === 1) this.#schedule();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#stopped || this.#sending) return;
    const ms = this.#outbox.length > 0 ? Math.min(this.#everyMs, Math.max(this.#turn - performance.now(), 0)) : this.#everyMs;
    this.#timer = setTimeout(() => this.#renew(), ms);
  }

  #renew(): Promise<void> {
    clearTimeout(this.#timer);
    const chunks = this.#take();
    if (chunks.length > 0 && this.#outbox.length === 0) this.#turn = performance.now() + (this.#streams ? streamEveryMs : progressEveryMs);
    const done = () => {
      this.#sending = undefined;
      this.#schedule();
    };
    this.#sending = this.#send(chunks.length > 0 ? { chunks, sequence: ++this.#sequence } : {}).then(done, (error) => {
      if (!hasCode(error, "internal")) {
        this.stop();
        this.#lost(error);
      }
      done();
    });
    return this.#sending;
  }

  #take(): Chunk[] {
    let bytes = 0;
    const end = this.#outbox.findIndex((chunk) => {
      bytes += Buffer.byteLength(chunk.text ?? chunk.progress ?? "") + 32;
      return bytes > mostBytes;
    });
    return this.#outbox.splice(0, end < 0 ? Infinity : end).map((chunk) => (chunk.text ? { text: chunk.text.toWellFormed() } : chunk));
  }
}
