import { language, t } from "./language.js";

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }); // both languages write numbers alike

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 0.9995) return t("{0} ms", Math.max(0, Math.round(seconds * 1000)));
  if (seconds < 9.95) return t("{0} s", Number(seconds.toFixed(1)));
  return roughDuration(seconds);
}

/** A duration to the second at best, so that one which is running does not flicker. @param {number} seconds */
export function roughDuration(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  /** @type {[number, import("./language.js").Phrase][]} */
  const units = [
    [86_400, "{0} d"],
    [3600, "{0} h"],
    [60, "{0} min"],
    [1, "{0} s"],
  ];
  const largest = units.findIndex(([size]) => whole >= size || size === 1);
  let rest = whole;
  const parts = units.slice(largest, largest + 2).map(([size, unit], i) => {
    const count = Math.floor(rest / size);
    rest -= count * size;
    return count > 0 || i === 0 ? t(unit, count) : "";
  });
  return parts.join(" ").trim();
}

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map(); // making one takes far longer than using it

/** @type {(options: Intl.DateTimeFormatOptions) => (seconds: number) => string} */
const timeFormat = (options) => (seconds) => {
  const name = language + JSON.stringify(options);
  const format = formats.get(name) ?? new Intl.DateTimeFormat(language, { ...options, hourCycle: "h23" });
  formats.set(name, format);
  return format.format(seconds * 1000);
};

export const dateAndTime = timeFormat({ dateStyle: "medium", timeStyle: "medium" });
export const timeOfDay = timeFormat({ timeStyle: "medium" });
export const hourAndMinute = timeFormat({ timeStyle: "short" });
