import { chinese } from "./chinese.js";

/** An English phrase. The type admits only those that have a translation. @typedef {keyof typeof chinese} Phrase */

const item = "factbus language";

/** @type {string} */
export let language;

/** @param {string} wanted */
function apply(wanted) {
  language = wanted.startsWith("zh") ? "zh-Hans" : "en";
  document.documentElement.lang = language;
}

apply(localStorage.getItem(item) ?? navigator.language);

export function toggleLanguage() {
  apply(language === "en" ? "zh" : "en");
  localStorage.setItem(item, language);
}

/** Translates a phrase, and puts each value at its {number}. @type {(phrase: Phrase, ...values: Child[]) => Child[]} */
export const phrase = (english, ...values) =>
  (language === "en" ? english : chinese[english]).split(/\{(\d)\}/).map((part, i) => (i % 2 ? values[Number(part)] : part));

/** phrase, for plain text. @type {(phrase: Phrase, ...values: (string | number)[]) => string} */
export const t = (english, ...values) => phrase(english, ...values).join("");
