import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

// Node takes this long to compile what is hot.
const warmUpMs = 1500;

export const [role, clients, bytes, seconds] = process.argv.slice(2);

/** Keeps trips in flight, prints how many end in a second, and exits. */
export async function measure(trip) {
  const filler = randomBytes(bytes / 2).toString("hex");
  let done = 0;
  let number = 0;
  const once = async () => {
    const sent = { number: number++, filler };
    const answer = await trip(sent);
    if (answer.number !== sent.number || answer.filler !== filler) throw new Error(`trip ${sent.number} got a wrong answer`);
    done++;
  };
  await once();
  Array.from({ length: Number(clients) }, async () => {
    for (;;) await once();
  });
  await sleep(warmUpMs);
  const [before, start] = [done, performance.now()];
  await sleep(seconds * 1000);
  console.log(String(((done - before) * 1000) / (performance.now() - start)));
  process.exit();
}
