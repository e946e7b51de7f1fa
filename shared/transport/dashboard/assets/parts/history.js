import { get } from "../api.js";
import { h } from "../dom.js";
import { href } from "../place.js";
import { now } from "../session.js";
import { duration, number, roughDuration } from "../text/format.js";
import { t } from "../text/language.js";
import { card } from "./layout.js";
import { legend, plot } from "./plot.js";

const stepCount = 60;
const stepSecondsOf = new Map([
  ["5m", 5],
  ["1h", 60],
  ["24h", 1440],
]);

/** @param {Place} place */
const stepSecondsAt = (place) => stepSecondsOf.get(place.query.get("range") ?? "") ?? 60;

/** @type {{ stepSeconds: number, readAt: number, points: Point[] }} */
let known = { stepSeconds: 0, readAt: 0, points: [] };

/** Reads only the steps that may have changed since the last time. @param {number} stepSeconds */
async function readSteps(stepSeconds) {
  const earlier = known.stepSeconds === stepSeconds ? known : { readAt: 0, points: [] };
  const [readAt, indexLag] = [now(), 5];
  const count = Math.min(stepCount, Math.floor(readAt / stepSeconds) - Math.floor((earlier.readAt - indexLag) / stepSeconds) + 1);
  /** @type {{ points: Point[] }} */
  const { points } = await get(`history?step_seconds=${stepSeconds}&steps=${Math.max(count, 1)}`);
  const byStart = new Map([...earlier.points, ...points].map((point) => [point.start, point]));
  const last = points.at(-1)?.start ?? Math.floor(readAt / stepSeconds) * stepSeconds;
  const steps = Array.from({ length: stepCount }, (_, i) => last - (stepCount - 1 - i) * stepSeconds).map((start) => ({
    start,
    point: byStart.get(start),
  }));
  known = { stepSeconds, readAt, points: steps.flatMap((step) => step.point ?? []) };
  return steps;
}

/** @param {Place} place */
export const rangeChoice = (place) =>
  h(
    "div.segments",
    {},
    [...stepSecondsOf].map(([range, seconds]) =>
      h("a", { href: href("", "", { range }), "aria-current": seconds === stepSecondsAt(place) && "true" }, roughDuration(seconds * stepCount)),
    ),
  );

/** Loads the two plots, and returns what draws them. @param {Place} place */
export async function loadPlots(place) {
  const steps = await readSteps(stepSecondsAt(place));
  return () => {
    /** @type {import("./plot.js").Series[]} */
    const counts = [
      { label: t("Resolved"), tone: "resolved", bars: true, of: (point) => point.resolved },
      { label: t("Dead"), tone: "dead", bars: true, of: (point) => point.dead_letters },
      { label: t("Published"), tone: "note", of: (point) => point.published },
    ];
    /** @type {import("./plot.js").Series[]} */
    const waits = [
      { label: t("Longest"), tone: "published", of: (point) => point.longest_wait_seconds },
      { label: t("Median"), tone: "claimed", of: (point) => point.median_wait_seconds },
    ];
    const isCut = steps.some((step) => !step.point);
    return [
      h(
        "div.halves.plots",
        {},
        card(t("Tasks per {0}", roughDuration(stepSecondsAt(place))), plot({ steps, series: counts, format: number, least: 4 }), legend(counts)),
        card(t("Wait for a claim"), plot({ steps, series: waits, format: duration, least: 0.1, units: [60, 3600] }), legend(waits)),
      ),
      isCut && h("p.muted.plots", {}, t("Earlier steps hold too many facts to read, and are left blank.")),
    ];
  };
}
