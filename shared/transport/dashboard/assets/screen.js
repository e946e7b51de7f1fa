// Keeps the current page true: loads it, loads it again when events concern it, and draws it.

import { isRefusal } from "./api.js";
import { currentPlace } from "./place.js";
import { claws, identify } from "./session.js";

const shortestPause = 700;
const pausePerLoadTime = 6; // so that a tab keeps a slow or busy bus at work for a small part of the time
const secondLook = 3000; // lists may lag behind events
const idlePause = 15_000; // some things need attention merely because time has passed

export const screen = {
  place: currentPlace(),
  /** @type {(() => Child) | undefined} */
  view: undefined,
  /** Why the last load failed, if it did. @type {unknown} */
  error: undefined,
  paused: false,
  connected: false,
  /** @type {(place: Place) => Page} */
  pageAt: () => ({ load: async () => () => null, concerns: () => false }),
  draw: () => {},
};

let turn = 0;
let loading = false;
let stale = false;
let restUntil = 0;
let nextLook = 0;

/** Loads at once. An earlier load that is still under way is ignored. */
export async function reload() {
  const [mine, place, start, wasStale] = [++turn, currentPlace(), performance.now(), stale];
  [loading, stale] = [true, false];
  const outcome = await Promise.all([screen.pageAt(place).load(place), identify(), claws()]).then(
    ([view]) => ({ view, error: undefined }),
    (error) => ({ view: String(place.query) === String(screen.place.query) && !isRefusal(error, "not_found") ? screen.view : undefined, error }),
  );
  if (mine !== turn) return;
  const end = performance.now();
  loading = false;
  restUntil = end + Math.max(shortestPause, pausePerLoadTime * (end - start));
  nextLook = end + (wasStale || outcome.error ? secondLook : idlePause);
  Object.assign(screen, outcome, { place }).draw();
}

export function navigate() {
  const place = currentPlace();
  if (place.section !== screen.place.section || place.id !== screen.place.id) {
    Object.assign(screen, { place, view: undefined, error: undefined }).draw();
    scrollTo(0, 0);
  }
  return reload();
}

/** @param {BusEvent} [event] none if any may have been missed */
export function hear(event) {
  stale ||= !event || screen.pageAt(screen.place).concerns(event, screen.place);
}

/** Loads if that is due. However many events come, they cost one load for each pause. */
export function reloadIfDue() {
  const time = performance.now();
  if (!loading && !screen.paused && time >= restUntil && (stale || time >= nextLook)) reload();
}

export function togglePause() {
  screen.paused = !screen.paused;
  screen.draw();
}
