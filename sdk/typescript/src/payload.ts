import { buffer } from "node:stream/consumers";
import { read } from "./download.ts";
import { BusError, hasCode } from "./errors.ts";
import { type Http, parse } from "./http.ts";
import { toValue, type Value } from "./schema.ts";
import { upload } from "./upload.ts";
import type { Draft, FileRef, SparseFact } from "./wire.ts";

/** A longer text is not worth a try inline. */
const longestTry = 1 << 20;
const mostBytesInMemory = 48 << 20;
const jsonType = "application/json";

type Payload = Record<string, unknown>;

/** Sends a draft, and if the bus finds it too large, sends it again with its payload as a file. */
export async function withLongPayload<T>(http: Http, draft: Draft, send: (draft: Draft) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const payload = (draft.payload ?? {}) as Payload;
  if (draft.payload_file) return send(draft);
  try {
    if ((typeof payload.text === "string" ? payload.text : JSON.stringify(payload)).length <= longestTry) return await send(draft);
  } catch (error) {
    if (!hasCode(error, "too_large")) throw error;
  }
  const { input_fact_ids, ...rest } = payload;
  const value = toValue(rest);
  const [text, name, mediaType] =
    typeof value === "string" ? [value, "payload.txt", "text/plain; charset=utf-8"] : [JSON.stringify(payload), "payload.json", jsonType];
  const payload_file = await upload(http, Buffer.from(text), { name, mediaType, signal });
  return send({ ...draft, payload: { text: shorten(text, 2000), input_fact_ids }, payload_file });
}

/** The value of a fact's whole payload. A binary one stays among its files. */
export async function valueIn(http: Http, fact: SparseFact, signal?: AbortSignal): Promise<Value> {
  const file = fact.payload_file;
  let payload = (fact.payload ?? {}) as Payload;
  if (file && isText(file)) {
    if (file.size > mostBytesInMemory) {
      throw new BusError(
        "too_large",
        `the payload of fact ${fact.fact_id} is ${file.size} bytes, and no more than ${mostBytesInMemory >> 20} MiB are read into memory`,
      );
    }
    const text = (await buffer(read(http, file, signal))).toString();
    payload = (file.media_type === jsonType ? parse(text) : { text }) as Payload;
    if (payload?.constructor !== Object) throw new BusError("invalid", `the payload of fact ${fact.fact_id} is not a JSON object`);
  }
  if (!("input_fact_ids" in payload)) return toValue(payload);
  const { input_fact_ids: _, ...rest } = payload;
  return toValue(rest);
}

/** The value of a task's results. Several are joined as text. */
export async function valueOfAll(http: Http, results: SparseFact[], signal?: AbortSignal): Promise<Value> {
  if (results.length === 1 && results[0]) return valueIn(http, results[0], signal);
  const values = await Promise.all(results.map((result) => valueIn(http, result, signal)));
  return values.map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join("\n\n");
}

export function filesOf({ files = [], payload_file }: SparseFact): FileRef[] {
  const all = payload_file && !isText(payload_file) ? [...files, payload_file] : files;
  return all.map((file) => ({ ...file, size: file.size ?? 0 })); // a socket leaves out a zero
}

const isText = ({ media_type = "" }: FileRef) => media_type === jsonType || /charset=utf-8$/i.test(media_type);

/** Cuts text to a number of bytes, between two characters. */
export function shorten(text: string, bytes: number): string {
  if (text.length * 3 <= bytes) return text.toWellFormed();
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  return text.slice(0, read).toWellFormed() + (read < text.length ? "…" : "");
}
