import { hasCode, Never } from "./errors.ts";
import type { Http } from "./http.ts";
import { filesOf, valueIn, valueOfAll } from "./payload.ts";
import { check, type Schema, type Value } from "./schema.ts";
import { type Context, type Fact, type FileRef, factPath, type SparseFact } from "./wire.ts";

const readsAtOnce = 8;

/** One finished exchange of a thread. */
export interface Turn {
  asked: Value;
  answered: Value;
}

export interface Given<I> {
  input: I;
  inputs: Value[];
  history: Turn[];
  files: FileRef[];
}

/** Fetches all that comes with a task. What can never be read, or does not fit the schema, spares the task its retries. */
export async function gather<I>(http: Http, fact: SparseFact, schema: Schema<I> | undefined, attempt: { signal: AbortSignal }): Promise<Given<I>> {
  try {
    const input = await check("the input", await valueIn(http, fact, fact.payload_file && attempt.signal), schema);
    const hasContext = fact.fact_type.startsWith("thread.") || "input_fact_ids" in ((fact.payload ?? {}) as object);
    return hasContext
      ? { input, ...(await readContext(http, fact.fact_id, attempt.signal)) }
      : { input, inputs: [], history: [], files: filesOf(fact) };
  } catch (error) {
    throw hasCode(error, "invalid", "too_large") ? new Never(error.message, { cause: error }) : error;
  }
}

async function readContext(http: Http, taskId: string, signal: AbortSignal): Promise<Omit<Given<never>, "input">> {
  const context = await http.get<Context>(`${factPath(taskId)}/context`, signal);
  const read = async (...ids: string[]) => valueOfAll(http, await Promise.all(ids.map((id) => http.get<Fact>(factPath(id), signal))), signal);
  return {
    inputs: await aFewAtOnce(context.inputs, (id) => read(id)),
    history: await aFewAtOnce(context.history, async (turn) => ({ asked: await read(turn.task), answered: await read(...turn.results) })),
    files: context.files,
  };
}

async function aFewAtOnce<T, R>(items: T[], read: (item: T) => Promise<R>): Promise<R[]> {
  const all: R[] = [];
  for (let i = 0; i < items.length; i += readsAtOnce) all.push(...(await Promise.all(items.slice(i, i + readsAtOnce).map(read))));
  return all;
}
