import type { Caller } from "./caller.ts";
import type { Claw } from "./claw.ts";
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
  /** The caller's gaps before the publish. */
  gaps?: number;
}

/** Waits for a fact's end, and returns its results. It waits out a bus that is away. */
export async function resultsOf(http: Http, awaited: Awaited, signal?: AbortSignal): Promise<SparseFact[]> {
  const { id, caller } = awaited;
  const fact = await endOf(http, awaited, signal);
  if (fact.state === "dead") throw new DeadError(await http.get<Fact>(factPath(id), signal));
  const results: SparseFact[] = [];
  for (const result of fact.result_fact_ids ?? []) results.push(caller.take(result) ?? (await http.get<Fact>(factPath(result), signal)));
  return results;
}

function endOf(http: Http, awaited: Awaited, signal?: AbortSignal): SparseFact | Promise<SparseFact> {
  const { id, caller, fact } = awaited;
  if (!fact) return poll(http, id, signal);
  if (hasEnded(fact)) return fact;
  // Another claw may have had its idempotency key first, and only that one hears of it.
  const isHeardBy = (claw: Claw) => claw.id === fact.source_claw_id || claw.id === fact.replayed_by;
  const end = caller.listening((claw) => (isHeardBy(claw) ? hear(http, awaited, signal) : poll(http, id, signal)));
  return until(signal, end);
}

async function poll(http: Http, id: string, signal?: AbortSignal): Promise<Fact> {
  const tireless = http.with({ patienceMs: Infinity });
  for (;;) {
    const fact = await tireless.get<Fact>(`${factPath(id)}?wait_seconds=20`, signal);
    if (hasEnded(fact)) return fact;
  }
}

async function hear(http: Http, awaited: Awaited, signal?: AbortSignal): Promise<SparseFact> {
  const { id, caller, gaps, fact } = awaited;
  if (fact && hasEnded(fact)) return fact;
  // An older end is that of a fact which has been redispatched since.
  const isNews = (heard: SparseFact) => hasEnded(heard) && (heard.version ?? 0) > (fact?.version ?? 0);
  let reading: AbortController | undefined;
  let unwatch!: () => void;
  const end = new Promise<SparseFact>((resolve, failed) => {
    const ended = (heard: SparseFact) => {
      if (!isNews(heard)) return;
      awaited.fact = heard; // at once, since a wait that starts from now on will not hear of it
      resolve(heard);
    };
    const missed = () => {
      reading ??= new AbortController();
      http.with({ patienceMs: Infinity }).get<Fact>(factPath(id), either(reading.signal, signal)).then(ended, failed);
    };
    unwatch = caller.watch(id, { ended, missed, failed });
    const early = caller.take(id);
    if (early && isNews(early)) ended(early);
    else if (gaps !== caller.gaps) missed();
  });
  try {
    return await until(signal, end);
  } finally {
    unwatch();
    reading?.abort();
  }
}
