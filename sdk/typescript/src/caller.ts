import { Batcher } from "./batcher.ts";
import { Claw } from "./claw.ts";
import { BusError, hasCode } from "./errors.ts";
import type { Http } from "./http.ts";
import { Socket } from "./socket.ts";
import { ignore } from "./time.ts";
import type { BusEvent, ConnectRequest, SparseFact } from "./wire.ts";

/** A socket would keep the process alive, so one that nobody uses is closed after this time. */
const idleMs = 1000;
const mostHeard = 1024;

export interface Waiter {
  ended(fact: SparseFact): void;
  /** Its end may have gone unheard. */
  missed(): void;
  failed(error: unknown): void;
}

/** The one claw and socket that all of a program's asks share. */
export class Caller {
  /** It rises whenever an event may have been missed or forgotten. */
  gaps = 0;
  readonly #http: Http;
  readonly #request: ConnectRequest;
  readonly #batcher: Batcher | undefined;
  readonly #waiters = new Map<string, Set<Waiter>>();
  /** Results, and the ends that nobody waits for yet: an event can overtake the answer to its publish. */
  readonly #heard = new Map<string, SparseFact>();
  #claw: Promise<Claw> | undefined;
  #listening: Promise<Claw> | undefined;
  #socket: Socket | undefined;
  #users = 0;
  #idle: NodeJS.Timeout | undefined;

  /** It publishes for all of a program, which the limit on one claw's publishes would hold back. */
  constructor(http: Http, name: string, batched: boolean) {
    this.#http = http;
    // Any claw hears of its own facts, and this filter adds no others.
    this.#request = { name, self_paced: true, fact_type_patterns: ["factbus.nothing"], semantic_kinds: ["signal"] };
    this.#batcher = batched ? new Batcher(http) : undefined;
  }

  claw(): Promise<Claw> {
    this.#claw ??= Claw.connect(this.#http, this.#request).then(
      (claw) => Object.assign(claw, { carrier: () => this.#batcher ?? this.#socket?.connection }),
      (error) => {
        this.#claw = undefined;
        throw error;
      },
    );
    return this.#claw;
  }

  /** Does work with the socket open. */
  async listening<T>(work: (claw: Claw) => Promise<T>): Promise<T> {
    this.#users++;
    clearTimeout(this.#idle);
    try {
      this.#listening ??= this.#listen();
      return await work(await this.#listening);
    } finally {
      if (--this.#users === 0 && this.#socket) this.#idle = setTimeout(() => this.#hangUp(), idleMs);
    }
  }

  /** Tells a waiter of a fact's end, until the function that it returns is called. */
  watch(id: string, waiter: Waiter): () => void {
    const waiters = this.#waiters.get(id) ?? new Set();
    this.#waiters.set(id, waiters.add(waiter));
    return () => {
      if (waiters.delete(waiter) && waiters.size === 0) this.#waiters.delete(id);
    };
  }

  /** Gives a result or an ended fact, if it was heard, and forgets it. */
  take(id: string): SparseFact | undefined {
    const fact = this.#heard.get(id);
    this.#heard.delete(id);
    return fact;
  }

  async close(): Promise<void> {
    const claw = this.#claw;
    this.#claw = undefined;
    this.#fail(new BusError("closed", "the bus was closed while this waited"));
    await claw?.then((claw) => claw.disconnect(this.#http), ignore);
  }

  async #listen(): Promise<Claw> {
    try {
      const claw = await this.claw();
      const first = () => ({ action: "subscribe", omit_zero: true });
      this.#socket = new Socket(this.#http, { clawId: claw.id, first, hear: (event) => this.#hear(event), refused: (error) => this.#fail(error) });
      await this.#socket.open();
      this.gaps++;
      return claw;
    } catch (error) {
      this.#fail(error);
      throw error;
    }
  }

  #hear({ event_type, fact }: BusEvent): void {
    if (event_type === "reconnected") {
      this.gaps++;
      for (const waiter of this.#everyWaiter()) waiter.missed();
    } else if (fact && (event_type === "fact_resolved" || event_type === "fact_dead")) {
      const waiters = this.#waiters.get(fact.fact_id);
      if (!waiters) this.#remember(fact);
      for (const waiter of waiters ?? []) waiter.ended(fact);
    } else if (event_type === "fact_available" && fact?.semantic_kind === "resolution") {
      this.#remember(fact);
    }
  }

  #remember(fact: SparseFact): void {
    if (this.#heard.size >= mostHeard) {
      this.#heard.clear();
      this.gaps++;
    }
    this.#heard.set(fact.fact_id, fact);
  }

  #fail(error: unknown): void {
    if (hasCode(error, "not_found", "bad_token")) this.#claw = undefined; // the bus has forgotten it, so the next ask makes another
    this.#hangUp();
    for (const waiter of this.#everyWaiter()) waiter.failed(error);
  }

  #hangUp(): void {
    clearTimeout(this.#idle);
    this.#socket?.close();
    this.#socket = this.#listening = undefined;
    this.#heard.clear();
  }

  #everyWaiter(): Waiter[] {
    return [...this.#waiters.values()].flatMap((waiters) => [...waiters]);
  }
}
