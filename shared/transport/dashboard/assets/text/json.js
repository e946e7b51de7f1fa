// JSON is shown from its text. Parsing it would round large numbers and reorder keys that look like numbers.

import { h } from "../dom.js";

const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;
const mostColoured = 3000; // tokens; more would make the page slow

/** @param {string} text */
const depthChange = (text) => Number(text === "{" || text === "[") - Number(text === "}" || text === "]");

/** The tokens of one member of an object. @type {(json: string, name: string) => string[]} */
export function member(json, name) {
  const tokens = json.match(token) ?? [];
  let [depth, start] = [0, -1];
  for (const [i, text] of tokens.entries()) {
    if (start >= 0 && depth === 1 && (text === "," || text === "}")) return tokens.slice(start, i);
    if (depth === 1 && text === ":" && tokens[i - 1] === `"${name}"`) start = i + 1;
    depth += depthChange(text);
  }
  return [];
}

/** Lays out tokens, and returns what draws them. @param {string[]} tokens */
export function jsonBlock(tokens) {
  let depth = 0;
  const parts = tokens.map((text, i) => {
    const [change, before] = [depthChange(text), tokens[i - 1] ?? ""];
    const breaks = change < 0 ? depthChange(before) <= 0 : before === "," || depthChange(before) > 0;
    const gap = breaks ? `\n${"  ".repeat(depth + Math.min(change, 0))}` : before === ":" ? " " : "";
    depth += change;
    const kind = tokens[i + 1] === ":" ? "name" : text.startsWith('"') ? "string" : /^[-\w]/.test(text) ? "literal" : "";
    return { gap, kind, text: text.includes("\\u") ? JSON.stringify(JSON.parse(text)) : text }; // Python escapes all Chinese
  });
  const plain = parts.length > mostColoured && parts.map(({ gap, text }) => gap + text).join("");
  return () => h("pre.json", { tabindex: 0 }, plain || parts.map(({ gap, kind, text }) => [gap, kind ? h(`span.${kind}`, {}, text) : text]));
}
