// A publish or a vote must come from a claw. It is a lasting one, so every browser with one key gets the same, and has one vote.
// That claw never opens a socket and its filter matches no task, so nothing takes it for a worker.

import { isRefusal, post } from "./api.js";
import { busURL } from "./key.js";
import { forgetClaws, identity } from "./session.js";

/** @typedef {{ claw_id: string, token: string }} Credentials */

/** The type that a claw which only publishes asks for, here and in the Go client. */
export const noType = "factbus.nothing";

const item = () => `factbus lasting claw ${busURL} ${identity?.key_id}`;

/** @returns {Credentials | null} */
export const ownClaw = () => JSON.parse(localStorage.getItem(item()) ?? "null");

async function register() {
  const name = identity?.name ? `${identity.name} (dashboard)` : "dashboard";
  const registration = { name, lasting: true, description: "An operator at the dashboard", fact_type_patterns: [noType], semantic_kinds: ["signal"] };
  /** @type {Credentials} */
  const { claw_id, token } = await post("claws/connect", JSON.stringify(registration));
  localStorage.setItem(item(), JSON.stringify({ claw_id, token }));
  forgetClaws();
  return { claw_id, token };
}

/** @type {<T>(write: (claw: Credentials) => Promise<T>) => Promise<T>} */
export async function asClaw(write) {
  try {
    return await write(ownClaw() ?? (await register()));
  } catch (error) {
    if (!isRefusal(error, "bad_token")) throw error;
    return write(await register()); // it was retired for its silence, or this is a new bus at the old address
  }
}
