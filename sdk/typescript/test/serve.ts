import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export type Server = Awaited<ReturnType<typeof serve>>;

/** Runs the binary that FACTBUS names, on a port and in a folder of its own. */
export async function serve() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `127.0.0.1:${(probe.address() as AddressInfo).port}`;
  await once(probe.close(), "close");
  const folder = await mkdtemp(join(tmpdir(), "factbus-test-"));
  const url = `http://${address}`;

  const start = async () => {
    const child = spawn(process.env.FACTBUS ?? "factbus", ["serve", "--listen", address, "--data", join(folder, "data"), "--log-level", "error"], {
      stdio: ["ignore", "ignore", "inherit"],
    });
    const exited = once(child, "exit");
    await once(child, "spawn");
    while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
      if (child.exitCode !== null) throw new Error("factbus did not start");
      await sleep(10);
    }
    return async () => {
      child.kill("SIGKILL");
      await exited;
    };
  };

  let kill = await start();
  return {
    url,
    folder,
    async restart() {
      await kill();
      kill = await start();
    },
    async stop() {
      await kill();
      await rm(folder, { recursive: true });
    },
  };
}
