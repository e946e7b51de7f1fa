// A real bus and a real Chromium, for the tests and the benchmark.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

const offTheNetwork = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export const launch = () =>
  chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(), args: ["--disable-gpu", ...offTheNetwork] });

/** Runs the binary that TEST_BINARY names. @type {(data: string, listen?: string) => Promise<{ url: string, stop: () => Promise<unknown> }>} */
async function serve(data, listen = "127.0.0.1:0") {
  const child = spawn(process.env.TEST_BINARY ?? "./factbus", ["serve", "--listen", listen, "--data", data, "--rate-limit", "0"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const [greeting] = await Promise.race([once(child.stdout, "data"), exited]);
  const stop = () => {
    child.kill("SIGINT");
    return exited;
  };
  return { url: String(greeting).match(/http:\S+/)?.[0] ?? assert.fail("the bus did not start"), stop };
}

/** Starts a bus of its own, unless TEST_BUS names one, with an admin's key in its URL. */
export async function startBus() {
  const data = mkdtempSync(join(tmpdir(), "factbus-"));
  let running = process.env.TEST_BUS ? { url: process.env.TEST_BUS, stop: async () => {} } : await serve(data);
  const bus = {
    url: running.url,
    /** @param {string} path @param {object | string} [body] */
    async call(path, body, method = body ? "POST" : "GET") {
      const response = await fetch(bus.url + path, { method, body: typeof body === "string" ? body : JSON.stringify(body) });
      const answer = await response.json();
      assert.ok(response.ok, `${path}: ${answer.error}`);
      return answer;
    },
    /** @param {string} name @param {object} [fields] */
    async connect(name, fields) {
      const { claw_id, token } = await bus.call("/claws/connect", { name, ...fields });
      return {
        id: claw_id,
        token,
        /** @type {(type: string, fields?: object) => Promise<string>} */
        publish: async (type, fields) => (await bus.call("/facts", { fact_type: type, source_claw_id: claw_id, token, ...fields })).fact_id,
        /** @type {(verb: string, id: string, fields?: object) => Promise<unknown>} */
        act: (verb, id, fields) => bus.call(`/facts/${id}/${verb}`, { claw_id, token, ...fields }),
      };
    },
    /** @param {() => Promise<unknown>} meanwhile */
    async restart(meanwhile) {
      await running.stop();
      await meanwhile();
      running = await serve(data, new URL(running.url).host);
    },
    async stop() {
      await running.stop();
      rmSync(data, { recursive: true });
    },
  };
  return bus;
}
