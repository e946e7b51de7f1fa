import { h } from "../dom.js";

const outlines = {
  overview: "M3 12h4l3-8 4 16 3-8h4",
  board: "M4 4h4v16H4zM10 4h4v9h-4zM16 4h4v13h-4z",
  facts: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  claws: "M5 9h14v11H5zM12 9V4M10 4h4M9.5 14v1M14.5 14v1M2 13v3M22 13v3",
  schemas: "M9 4C5 4 8 12 4 12c4 0 1 8 5 8M15 4c4 0 1 8 5 8-4 0-1 8-5 8",
  feed: "M5 5a14 14 0 0 1 14 14M5 11a8 8 0 0 1 8 8M5.5 18.5h.01",
  api: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  theme: "M20 14A8.2 8.2 0 1 1 10 4a7 7 0 0 0 10 10z",
  pause: "M9 5v14M15 5v14",
  resume: "M7 5l12 7-12 7z",
  add: "M12 5v14M5 12h14",
  check: "M5 13l5 5L19 7",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M9 12h10",
};

/** @typedef {keyof typeof outlines} Icon */

/** @param {Icon} name */
export const icon = (name) => h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: outlines[name] }));

export const logo = () => h("img.logo", { src: new URL("../icon.svg", import.meta.url).href, alt: "" });
