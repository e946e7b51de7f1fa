import { t } from "./language.js";

/** @type {Map<string, import("./language.js").Phrase>} */
const words = new Map([
  ["created", "Scheduled"],
  ["published", "Waiting"],
  ["claimed", "Running"],
  ["resolved", "Resolved"],
  ["dead", "Dead"],
  ["expired", "Expired"],

  ["ttl_expired", "Nobody claimed it in time"],
  ["attempts_exhausted", "Out of attempts"],
  ["cancelled", "Cancelled"],
  ["input_dead", "An input died"],
  ["budget_spent", "Budget spent"],
  ["rejected", "No retry can help"],
  ["declined", "Not approved"],

  ["failed", "Failed"],
  ["never", "No retry can help"],
  ["later", "Put off"],
  ["throttled", "Throttled"],
  ["unavailable", "Back end unavailable"],
  ["released", "Released"],
  ["lapsed", "Lapsed"],
  ["parked", "Parked"],

  ["superseded", "Superseded"],
  ["refuted", "Refuted"],
  ["contested", "Contested"],
  ["asserted", "Asserted"],
  ["corroborated", "Corroborated"],
  ["consensus", "Consensus"],

  ["active", "Active"],
  ["degraded", "Degraded"],
  ["isolated", "Isolated"],
  ["offline", "Offline"],

  ["unclaimed", "A claw is free"],
  ["offered", "Offered"],
  ["all_busy", "All busy"],
  ["all_resting", "All resting"],
  ["paused", "Paused"],
  ["rate_limit", "Rate limit"],
  ["concurrency_limit", "Concurrency limit"],
  ["group_limit", "Group limit"],
  ["minute_token_limit", "Tokens a minute"],
  ["day_token_limit", "Tokens a day"],
  ["stranded", "No claw can take it"],

  ["caller", "Caller"],
  ["worker", "Worker"],
  ["reader", "Reader"],
  ["agent", "Agent"],
  ["admin", "Admin"],

  ["connect", "Connected"],
  ["publish", "Published"],
  ["claim", "Claimed"],
  ["release", "Released"],
  ["resolve", "Resolved"],
  ["fail", "Failed"],
  ["lapse", "Lapsed"],
  ["corroborate", "Corroborated"],
  ["contradict", "Contradicted"],

  ["fact_available", "Published"],
  ["fact_claimed", "Claimed"],
  ["fact_progress", "Progress"],
  ["fact_parked", "Parked"],
  ["fact_resolved", "Resolved"],
  ["fact_dead", "Dead"],
  ["fact_trust_changed", "Trust"],
  ["fact_superseded", "Superseded"],
  ["fact_changed", "Changed"],
  ["claw_state_changed", "Claw"],
]);

/** Turns one of the protocol's words into one for people. @param {string} name */
export function word(name) {
  const known = words.get(name);
  return known ? t(known) : name;
}
