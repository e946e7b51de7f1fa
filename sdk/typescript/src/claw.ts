import { hasCode } from "./errors.ts";
import type { Http } from "./http.ts";
import { withLongPayload } from "./payload.ts";
import type { Connection, ConnectRequest, Draft, SparseFact } from "./wire.ts";

/** A way to send a write that is cheaper than a request of its own. It gives undefined for one that it does not carry. */
export interface Carrier {
  call<T>(path: string, json: string): Promise<T | undefined> | undefined;
}

/** A registered agent, and its writes. */
export class Claw {
  readonly id: string;
  readonly token: string;
  carrier: () => Carrier | undefined = () => undefined;
  #lastStamp = 0;

  private constructor(connection: Connection) {
    this.id = connection.claw_id;
    this.token = connection.token;
  }

  static async connect(http: Http, request: ConnectRequest, signal?: AbortSignal): Promise<Claw> {
    return new Claw(await http.post<Connection>("/claws/connect", request, signal));
  }

  /** Retires the claw, which hands back its claims. */
  async disconnect(http: Http): Promise<void> {
    try {
      await http.post(`/claws/${this.id}/disconnect`, { token: this.token }, AbortSignal.timeout(3000));
    } catch (error) {
      if (!hasCode(error, "bad_token")) http.settings.log(`could not sign off, so any claims will lapse: ${error}`);
    }
  }

  /** The signal only prevents further tries, so that the caller learns of a fact that was made. */
  publish(http: Http, draft: Draft, signal?: AbortSignal): Promise<SparseFact> {
    // The bus knows a resend by created_at, so it never repeats, or two equal drafts would be taken for one.
    this.#lastStamp = Math.max(this.#lastStamp + 1, Date.now() * 1000);
    const created_at = draft.created_at ?? this.#lastStamp / 1e6;
    const firm_ttl = draft.ttl_seconds == null ? undefined : true;
    const send = (sent: Draft) =>
      this.#send<SparseFact>(http, "/facts", { ...sent, created_at, firm_ttl, source_claw_id: this.id, token: this.token }, signal);
    return withLongPayload(http, draft, send, signal);
  }

  /** Sends a write on a fact that is safe to repeat. */
  write<T>(http: Http, path: string, body: object, signal?: AbortSignal): Promise<T> {
    return this.#send(http, path, { ...body, claw_id: this.id, token: this.token }, signal);
  }

  #send<T>(http: Http, path: string, body: object, signal?: AbortSignal): Promise<T> {
    const json = JSON.stringify(body);
    return http.retry(async () => (await this.carrier()?.call<T>(path, json)) ?? http.postOnce<T>(path, json), signal);
  }
}
