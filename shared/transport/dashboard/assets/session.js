// What the tab knows of the bus between pages: who its key is, the time there, and the claws' names.

import { get, getPage } from "./api.js";

/** @type {Identity | undefined} */
export let identity;

let clockSkew = 0;

/** The bus's time in seconds. The browser's own clock may be minutes off. */
export const now = () => Date.now() / 1000 + clockSkew;

/** @param {Role} role */
export function may(role) {
  const roles = ["reader", "agent", "admin"];
  return roles.indexOf(identity?.role ?? "") >= roles.indexOf(role);
}

export async function identify() {
  if (identity) return;
  /** @type {[Identity, { timestamp: number }]} */
  const [who, health] = await Promise.all([get("whoami"), get("health")]);
  [identity, clockSkew] = [who, health.timestamp - Date.now() / 1000];
}

/** The name of each claw that the tab has seen, also of those that have since left. @type {Map<string, string>} */
export const names = new Map();

/** @type {Promise<Claw[]> | undefined} */
let roster;

/** The claws as they were last read. */
export function claws() {
  roster ??= readClaws().catch((error) => {
    forgetClaws();
    throw error;
  });
  return roster;
}

export function forgetClaws() {
  roster = undefined;
}

async function readClaws() {
  /** @type {Claw[]} */
  const all = [];
  let cursor = "";
  do {
    const page = await getPage("claws", { cursor });
    all.push(...page.items);
    cursor = page.next;
  } while (cursor);
  for (const claw of all) names.set(claw.claw_id, claw.name);
  return all;
}
