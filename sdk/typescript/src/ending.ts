import type { Caller } from "./caller.ts";
import { DeadError } from "./errors.ts";
import type { Http } from "./http.ts";
import { either, until } from "./time.ts";
import { type Fact, factPath, hasEnded, type SparseFact } from "./wire.ts";

/** A fact that somebody will wait for. */
export interface Awaited {
  id: string;
  caller: Caller;
  /** As it was published, if that was by this program. */
  fact?: SparseFact;
  /** The caller's gaps before the publish. It is unset if the fact's events go to another claw. */
  gaps?: number;
}

/** Waits for a fact's end, and returns its results. It waits out a bus that is away. */
export async function resultsOf(http: Http, awaited: Awaited, signal?: AbortSignal): Promise<SparseFact[]> {
  const { id, caller, gaps } = awaited;
  let fact = awaited.fact;
  if (!fact || !hasEnded(fact)) {
    fact = await (gaps === undefined
      ? poll(http, id, signal)
      : until(
          signal,
          caller.listening(() => hear(http, awaited, signal)),
        ));
    awaited.fact = fact;
  }
  if (fact.state === "dead") throw new DeadError(await http.get<Fact>(factPath(id), signal));
  const results: SparseFact[] = [];
  for (const result of fact.result_fact_ids ?? []) results.push(caller.take(result) ?? (await http.get<Fact>(factPath(result), signal)));
  return results;
}

async function poll(http: Http, id: string, signal?: AbortSignal): Promise<Fact> {
  const tireless = http.with({ patienceMs: Infinity });
  for (;;) {
    const fact = await tireless.get<Fact>(`${factPath(id)}?wait_seconds=20`, signal);
    if (hasEnded(fact)) return fact;
  }
}

async function hear(http: Http, { id, caller, gaps, fact }: Awaited, signal?: AbortSignal): Promise<SparseFact> {
  // An older end is that of a fact which has been redispatched since.
  const isNews = (heard: SparseFact) => hasEnded(heard) && (heard.version ?? 0) > (fact?.version ?? 0);
  const early = caller.take(id);
  if (early && isNews(early)) return early;
  let reading: AbortController | undefined;
  let unwatch!: () => void;
  const end = new Promise<SparseFact>((resolve, failed) => {
    const ended = (heard: SparseFact) => isNews(heard) && resolve(heard);
    const missed = () => {
      reading ??= new AbortController();
      http.with({ patienceMs: Infinity }).get<Fact>(factPath(id), either(reading.signal, signal)).then(ended, failed);
    };
    unwatch = caller.watch(id, { ended, missed, failed });
    if (gaps !== caller.gaps) missed();
  });
  try {
    return await until(signal, end);
  } finally {
    unwatch();
    reading?.abort();
  }
}
