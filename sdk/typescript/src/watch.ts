import { BusError } from "./errors.ts";
import type { Http } from "./http.ts";
import { Socket, watcher } from "./socket.ts";
import { Bell, until } from "./time.ts";
import type { BusEvent, Filter } from "./wire.ts";

/** A WebSocket cannot be told to pause, so a reader that falls further behind is cut off. */
const mostUnread = 10_000;

export async function watch(http: Http, filter: Filter, signal?: AbortSignal): Promise<AsyncIterable<BusEvent> & { close(): void }> {
  const unread: BusEvent[] = [];
  let end: { error?: unknown } | undefined;
  const news = new Bell();
  const finish = (how: { error?: unknown }) => {
    end ??= how;
    signal?.removeEventListener("abort", abort);
    socket.close();
    news.ring();
  };
  const abort = () => finish({ error: signal?.reason });
  const hear = (event: BusEvent) => {
    if (event.claw_id && !event.fact) return;
    if (unread.push(event) >= mostUnread) finish({ error: new BusError("behind", `the reader of a watch has fallen ${mostUnread} events behind`) });
    news.ring();
  };
  const socket = new Socket(http, { clawId: watcher, first: () => ({ action: "subscribe", filter }), hear, refused: (error) => finish({ error }) });
  signal?.addEventListener("abort", abort);
  await until(signal, socket.open()).catch((error) => {
    finish({ error });
    throw error;
  });
  return {
    close: () => finish({}),
    async *[Symbol.asyncIterator]() {
      try {
        while (unread.length > 0 || !end) {
          signal?.throwIfAborted();
          const event = unread.shift();
          if (event) yield event;
          else await news.wait();
        }
        if ("error" in end) throw end.error;
      } finally {
        finish({});
      }
    },
  };
}
