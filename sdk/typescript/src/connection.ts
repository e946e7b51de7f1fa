import { BusError } from "./errors.ts";
import { type Http, parse, refusalOf } from "./http.ts";
import type { BusEvent } from "./wire.ts";

const heartbeatMs = 30_000;
/** It outlasts two heartbeats, and yet leaves time to reconnect before the bus takes the claw for offline. */
const longestSilenceMs = 75_000;
const answerPatienceMs = 20_000;
/** API Gateway closes a socket that sends more. */
const mostFrameBytes = 32 * 1024;

/** Anything that comes on a socket: an event, a reply, a call's answer, a refusal, or a gateway's complaint. */
interface Frame extends Partial<BusEvent> {
  status?: string;
  takes_calls?: boolean;
  answer_to?: number;
  status_code?: number;
  retry_after_seconds?: number;
  body?: unknown;
  code?: string;
  error?: string;
  message?: string;
}

/** One WebSocket, from its first command until it is lost. */
export class Connection {
  /** Settles with the bus's reply to the first command. */
  readonly ready: Promise<void>;
  /** Gives the reason for its end. */
  readonly closed: Promise<BusError>;
  readonly #socket: WebSocket;
  readonly #calls = new Map<number, (answer?: Frame) => void>();
  #end!: (why: BusError) => void;
  #lastCall = 0;
  #takesCalls = false;

  constructor(http: Http, clawId: string, first: object, hear: (event: BusEvent) => void) {
    this.#socket = new WebSocket(`${http.settings.base.replace(/^http/, "ws")}/ws/${clawId}`, { headers: http.headers() });
    const lost = () => this.close(new BusError("away", `the socket to ${http.settings.base} is lost`));
    const heartbeat = setInterval(() => this.send({ action: "heartbeat" }), heartbeatMs);
    let silence = setTimeout(lost, answerPatienceMs);
    this.closed = new Promise((resolve) => {
      this.#end = (why) => {
        clearInterval(heartbeat);
        clearTimeout(silence);
        resolve(why);
      };
    });
    this.#socket.onopen = () => this.send(first);
    this.#socket.onerror = this.#socket.onclose = lost;
    this.ready = new Promise((resolve, reject) => {
      this.closed.then(reject);
      this.#socket.onmessage = ({ data }) => {
        const frame = (parse(data) ?? {}) as Frame;
        silence.refresh();
        if (frame.answer_to) this.#calls.get(frame.answer_to)?.(frame);
        else if (frame.event_type) hear(frame as BusEvent);
        else if (frame.code) this.close(refusalOf(400, frame));
        else if (frame.message)
          this.#takesCalls ? this.#abandonCalls() : lost(); // a gateway does not say which frame it dropped
        else if (frame.status) {
          this.#takesCalls ||= frame.takes_calls ?? false;
          clearTimeout(silence);
          silence = setTimeout(lost, longestSilenceMs);
          resolve();
        }
      };
    });
  }

  send(command: object): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
  }

  /** Sends a write. It gives undefined if the socket cannot take it or no answer comes, and the write must then go by HTTP. */
  call<T>(path: string, json: string): Promise<T | undefined> | undefined {
    const id = ++this.#lastCall;
    const text = `{"action":"call","id":${id},"omit_zero":true,"path":${JSON.stringify(path)},"body":${json}}`;
    if (!this.#takesCalls || Buffer.byteLength(text) > mostFrameBytes) return undefined;
    return new Promise((resolve, reject) => {
      const settle = (answer?: Frame) => {
        clearTimeout(timer);
        this.#calls.delete(id);
        if (answer?.status_code && answer.status_code >= 400) reject(refusalOf(answer.status_code, answer.body, answer.retry_after_seconds));
        else resolve(answer?.body as T | undefined);
      };
      const timer = setTimeout(settle, answerPatienceMs);
      this.#calls.set(id, settle);
      this.#socket.send(text);
    });
  }

  close(why = new BusError("closed", "the socket is closed")): void {
    this.#takesCalls = false;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onerror = this.#socket.onclose = null;
    this.#socket.close();
    this.#abandonCalls();
    this.#end(why);
  }

  #abandonCalls(): void {
    for (const settle of this.#calls.values()) settle();
  }
}
