import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Http } from "./http.ts";
import type { FileRef, Upload } from "./wire.ts";

/** A file's path, or its bytes. A stream passes through a temporary file, since the bus wants its hash first. */
export type Source = string | Uint8Array | AsyncIterable<Uint8Array>;

export interface UploadOptions {
  /** By default that of the path. */
  name?: string;
  /** By default it goes by the name's ending, for what models can read. */
  mediaType?: string;
  signal?: AbortSignal;
}

const mediaTypes: Record<string, string> = {
  ".csv": "text/csv; charset=utf-8",
  ".gif": "image/gif",
  ".html": "text/html; charset=utf-8",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".json": "application/json",
  ".md": "text/markdown; charset=utf-8",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".txt": "text/plain; charset=utf-8",
  ".webp": "image/webp",
};

export async function upload(http: Http, source: Source, options: UploadOptions): Promise<FileRef> {
  const { signal, name = typeof source === "string" ? basename(source) : "" } = options;
  if (!name) throw new TypeError("a file that has no path needs a name");
  if (typeof source !== "string" && !(source instanceof Uint8Array)) return uploadStream(http, source, { ...options, name });
  const bytes = () => (typeof source === "string" ? createReadStream(source, { signal }) : source);
  const digest = await digestOf(bytes());
  // Each try begins anew, since a URL expires.
  const blob_id = await http.retry(async () => {
    const place = await http.postOnce<Upload>("/blobs", JSON.stringify(digest), signal);
    const atBus = place.url.startsWith("/"); // any other URL is a bucket's, which must not get the key
    const headers = new Headers({ ...(atBus && http.headers()), ...place.headers });
    headers.set("Content-Length", String(digest.size));
    // Unless redirects are errors, fetch keeps all of the body in case it must send it again.
    const init = { method: "PUT", headers, body: digest.size ? bytes() : null, duplex: "half", redirect: "error", window: null, signal } as const;
    const response = await http.fetch(atBus ? http.settings.base + place.url : place.url, init);
    await response.body?.cancel();
    await http.post(`/blobs/${place.blob_id}/finish`, {}, signal);
    return place.blob_id;
  }, signal);
  return { name, media_type: options.mediaType ?? mediaTypes[extname(name).toLowerCase()], blob_id, ...digest };
}

async function uploadStream(http: Http, stream: AsyncIterable<Uint8Array>, options: UploadOptions): Promise<FileRef> {
  const folder = await mkdtemp(join(tmpdir(), "factbus-"));
  try {
    const path = join(folder, "upload");
    await pipeline(stream, createWriteStream(path), { signal: options.signal });
    return await upload(http, path, options);
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function digestOf(bytes: Uint8Array | AsyncIterable<Uint8Array>): Promise<{ size: number; sha256: string }> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const piece of bytes instanceof Uint8Array ? [bytes] : bytes) {
    hash.update(piece);
    size += piece.length;
  }
  return { size, sha256: hash.digest("hex") };
}
