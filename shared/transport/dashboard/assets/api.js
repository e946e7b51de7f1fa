import { busURL, key } from "./key.js";
import { t } from "./text/language.js";

/** What the bus answered in place of success. The code is "" if it did not answer. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} code
   */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @type {(error: unknown, code: string) => boolean} */
export const isRefusal = (error, code) => error instanceof Refusal && error.code === code;

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Makes a path, with each value escaped. @type {(parts: TemplateStringsArray, ...values: string[]) => string} */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @type {(route: string, init?: RequestInit) => Promise<Response>} */
async function send(route, init) {
  const headers = key() ? { Authorization: `Bearer ${key()}` } : undefined;
  const response = await fetch(busURL + route, { ...init, headers, signal: AbortSignal.timeout(30_000) }).catch(() => {
    throw new Refusal(t("The bus does not answer."), "");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Refusal(refusal.error ?? `HTTP ${response.status}`, refusal.code ?? "");
}

/** @type {<T>(route: string) => Promise<T>} */
export const get = async (route) => (await send(route)).json();

/** For an answer whose numbers and order must be shown as they are. @param {string} route */
export const getText = async (route) => (await send(route)).text();

/** @type {<T>(route: string, query?: Record<string, string>) => Promise<{ items: T[], next: string }>} */
export async function getPage(route, query = {}) {
  const response = await send(`${route}?${new URLSearchParams(query)}`);
  const nextQuery = response.headers.get("Link")?.match(/\?([^>]*)>/)?.[1];
  return { items: await response.json(), next: new URLSearchParams(nextQuery).get("cursor") ?? "" };
}

/** @type {<T>(route: string, json?: string) => Promise<T>} */
export const post = async (route, json) => (await send(route, { method: "POST", body: json })).json();
