import { Connection } from "./connection.ts";
import { hasCode, isTemporary } from "./errors.ts";
import type { Http } from "./http.ts";
import { sleep } from "./time.ts";
import type { BusEvent } from "./wire.ts";

/** Stands in place of a claw's id, for a reader that is no claw. */
export const watcher = "watch";

export interface Subscription {
  clawId: string;
  /** The first command of each connection. */
  first: () => object;
  hear: (event: BusEvent) => void;
  /** The bus has refused the claw or its key, after the socket was open. Nothing more is heard. */
  refused: (error: unknown) => void;
}

/** A subscription, which reconnects for as long as it takes. */
export class Socket {
  readonly #http: Http;
  readonly #subscription: Subscription;
  readonly #closing = new AbortController();
  connection: Connection | undefined;

  constructor(http: Http, subscription: Subscription) {
    this.#http = http;
    this.#subscription = subscription;
  }

  /** Once it has returned, no later event is missed without a `reconnected`. */
  async open(): Promise<void> {
    this.#stayConnected(await this.#dial(this.#http)).catch((error) => {
      if (!this.#closing.signal.aborted) this.#subscription.refused(error);
    });
  }

  close(): void {
    this.#closing.abort();
    this.connection?.close();
  }

  async #stayConnected(connection: Connection): Promise<never> {
    const tireless = this.#http.with({ patienceMs: Infinity });
    for (;;) {
      await connection.closed;
      await sleep(50, this.#closing.signal); // so that a bus which hangs up at once is not hammered
      connection = await this.#dial(tireless);
      this.#subscription.hear({ event_type: "reconnected" });
    }
  }

  #dial(http: Http): Promise<Connection> {
    const { clawId, first, hear } = this.#subscription;
    const { signal } = this.#closing;
    return http.retry(async () => {
      const connection = new Connection(http, clawId, first(), hear);
      this.connection = connection;
      try {
        await connection.ready;
        return connection;
      } catch (error) {
        if (hasCode(error, "away")) await this.#throwAnyRefusal(http.with({ patienceMs: 0 }));
        throw error;
      }
    }, signal);
  }

  /** A WebSocket does not show why its handshake failed, so a plain request asks. */
  async #throwAnyRefusal(http: Http): Promise<void> {
    const { clawId } = this.#subscription;
    const { signal } = this.#closing;
    try {
      await (clawId === watcher ? http.get("/limits", signal) : http.post(`/claws/${clawId}/heartbeat`, {}, signal));
    } catch (error) {
      if (!isTemporary(error)) throw error;
    }
  }
}
