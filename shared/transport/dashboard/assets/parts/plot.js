import { h } from "../dom.js";
import { hourAndMinute, timeOfDay } from "../text/format.js";
import { t } from "../text/language.js";

/** @typedef {{ label: string, tone: string, bars?: boolean, of: (point: Point) => number | null }} Series */
/** @typedef {{ start: number, point?: Point }} Step */

/** The least round number that is at least the value, and that halves well. @param {number} value */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 4, 6, 8].find((factor) => factor * power >= value) ?? 10);
}

/**
 * Draws stacked bars and lines over time. A step without a point is left blank. The scale is round in the largest of the units that fits.
 * @param {{ steps: Step[], series: Series[], format: (value: number) => string, least: number, units?: number[] }} plot
 */
export function plot({ steps, series, format, least, units = [] }) {
  /** @type {(s: Series, step: Step) => number | null} */
  const value = (s, step) => (step.point ? s.of(step.point) : null);
  /** @type {(some: Series[], step: Step) => number} */
  const stacked = (some, step) => some.reduce((sum, s) => sum + (s.bars ? (value(s, step) ?? 0) : 0), 0);
  const highest = Math.max(...steps.flatMap((step) => [stacked(series, step), ...series.map((s) => value(s, step) ?? 0)]));
  const unit = units.findLast((size) => size <= highest) ?? 1;
  const top = unit * ceiling(Math.max(highest, least) / unit);
  /** @param {number} height */
  const y = (height) => (100 - (100 * height) / top).toFixed(2);

  const shapes = series.map((s, order) => {
    const strokes = steps.map((step, x) => {
      const [here, previous] = [value(s, step), steps[x - 1]];
      if (here === null) return "";
      const base = stacked(series.slice(0, order), step);
      if (s.bars) return `M${x + 0.14} ${y(base)}V${y(base + here)}h.72V${y(base)}z`;
      return `${previous && value(s, previous) !== null ? "L" : "M"}${x + 0.5} ${y(here)}h0`;
    });
    return h(s.bars ? "path.bars" : "path.line", { d: strokes.join(""), "data-tone": s.tone });
  });
  const tips = steps.map((step) => {
    const lines = series.map((s) => {
      const here = value(s, step);
      return h("span", {}, h("span.dot", { "data-tone": s.tone }), s.label, h("b", {}, here === null ? "–" : format(here)));
    });
    return h("div", {}, h("div.tip", {}, h("time", {}, timeOfDay(step.start)), lines));
  });
  const ticks = steps.filter((_, i) => i % 12 === 6).map((step) => h("span", {}, hourAndMinute(step.start)));
  const summary = series.map((s) => `${s.label}: ${t("at most {0}", format(Math.max(...steps.map((step) => value(s, step) ?? 0))))}`);
  return h(
    "div.plot",
    { role: "img", "aria-label": summary.join("; ") },
    h(
      "div.y",
      {},
      [top, top / 2].map((mark) => h("span", {}, format(mark))),
      h("span", {}, 0),
    ),
    h("div.area", {}, h("svg", { viewBox: `0 0 ${steps.length} 100`, preserveAspectRatio: "none" }, shapes), h("div.tips", {}, tips)),
    h("div.x", {}, ticks),
  );
}

/** @param {{ label: string, tone: string }[]} series */
export const legend = (series) =>
  h(
    "div.legend",
    {},
    series.map((s) => h("span", {}, h("span.dot", { "data-tone": s.tone }), s.label)),
  );
