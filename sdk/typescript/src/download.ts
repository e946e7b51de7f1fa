import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { BusError } from "./errors.ts";
import type { Http } from "./http.ts";
import { ignore } from "./time.ts";
import { type FileRef, factPath } from "./wire.ts";

/** Yields a file's bytes, and goes on from where a connection broke. It can check their hash only at the end. */
export async function* read(http: Http, file: FileRef, signal?: AbortSignal): AsyncGenerator<Uint8Array, void> {
  if (!file.fact_id) throw new TypeError(`file ${file.name} has no fact_id; take it from the fact that has it`);
  const url = `${http.settings.base}${factPath(file.fact_id)}/files/${encodeURIComponent(file.blob_id)}`;
  const hash = createHash("sha256");
  let size = 0;
  let body: ReadableStreamDefaultReader<Uint8Array> | undefined;
  const next = async () => {
    // fetch drops the key when a redirect leads to another origin.
    body ??= (await http.fetch(url, { headers: { ...http.headers(), ...(size && { Range: `bytes=${size}-` }) }, signal })).body?.getReader();
    return body?.read().catch((error) => {
      body = undefined;
      return http.away(error);
    });
  };
  try {
    while (size < file.size) {
      const piece = (await http.retry(next, signal))?.value;
      if (!piece) break;
      hash.update(piece);
      size += piece.length;
      yield piece;
    }
  } finally {
    await body?.cancel().catch(ignore);
  }
  if (size !== file.size || hash.digest("hex") !== file.sha256) {
    throw new BusError("damaged", `file ${file.name} of fact ${file.fact_id} does not match its size and sha256`);
  }
}

/** Saves a file. The path gets all of it, checked, or stays as it was. */
export async function download(http: Http, file: FileRef, path: string, signal?: AbortSignal): Promise<void> {
  const partial = join(dirname(path), `.${randomUUID()}.part`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await pipeline(read(http, file, signal), createWriteStream(partial));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
