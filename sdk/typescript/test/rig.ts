import { after, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Bus, connect } from "../src/index.ts";
import { serve } from "./serve.ts";

/** The bus that a file's tests share. */
export const server = await serve();
after(() => server.stop());

export function client(t: TestContext): Bus {
  const bus = connect({ url: server.url, key: "", log: () => {} });
  t.after(() => bus.close());
  return bus;
}

/** Runs the workers that `offer` adds, until the test ends or the function that it returns is called. */
export async function work(t: TestContext, offer: (bus: Bus) => void): Promise<() => Promise<void>> {
  const bus = client(t);
  const stopping = new AbortController();
  const ready = gate();
  offer(bus);
  const running = bus.run({ signal: stopping.signal, graceMs: 0, onReady: ready.open });
  await Promise.race([ready.opened, running]);
  const stop = () => {
    stopping.abort();
    return running;
  };
  t.after(stop);
  return stop;
}

export function gate<T = void>(): { open: (value: T) => void; opened: Promise<T> } {
  let open!: (value: T) => void;
  const opened = new Promise<T>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function eventually<T>(find: () => Promise<T | undefined | false>): Promise<T> {
  for (;;) {
    const found = await find();
    if (found) return found;
    await sleep(10);
  }
}
