// Small pieces of markup. lit-html makes text nodes of all that comes from the database.

import { html, nothing, noChange } from "./vendor/lit-html.js";

export { html, nothing, render, svg } from "./vendor/lit-html.js";

export const LANGUAGES = { ja: "Japanese", en: "English" };
export const OTHER = { ja: "en", en: "ja" };
export const looksEnglish = (text) => /^[ -~]+$/.test(text);
export const SIGNS = { exact: "=", broader: "⊂", narrower: "⊃" };
export const RELATIONS = {
  exact: "the two are equivalent",
  broader: "the English one is wider",
  narrower: "the English one is a part",
};

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const lastStep = (path) => path.split("/").at(-1).replaceAll("_", " ");
export const steps = (path) => path.replaceAll("_", " ").replaceAll("/", " › ");
export const stepsAbove = (path) => steps(path.split("/").slice(0, -1).join("/"));
export const current = (isCurrent) => (isCurrent ? "true" : nothing);
export const statusClass = (status) => status.replaceAll(" ", "-");
export const when = (condition, draw) => (condition ? draw() : nothing);

// Rounded down, so that nothing doubtful shows as 0.90.
export const figure = (confidence) => (Math.floor(confidence * 100 + 1e-9) / 100).toFixed(2);

export const meter = (confidence, status) =>
  html`<span class="meter ${status}"
    ><i><i .style=${`width: ${confidence * 100}%`}></i></i>${figure(confidence)}</span
  >`;

export const button = (key, label, click, isDisabled = false) =>
  html`<button type="button" data-key=${key || nothing} ?disabled=${isDisabled} @click=${click}>
    ${when(key, () => html`<kbd>${key}</kbd>`)}${label}
  </button>`;

export const select = (id, options, chosen, change) =>
  html`<select id=${id} @change=${(event) => change(event.target.value)}>
    ${Object.entries(options).map(([value, label]) => html`<option value=${value} .selected=${value === chosen}>${label}</option>`)}
  </select>`;

// It searches at each key, but not while an input method is still composing, and is left alone while it has the focus.
// Its text is given as an object, which lit-html sets again even if it has not changed.
export function searchBox(id, label, text, search) {
  const input = (event) => event.isComposing || search(event.target.value);
  return html`<input
    id=${id}
    type="search"
    aria-label=${label}
    placeholder=${label}
    autocomplete="off"
    .value=${document.activeElement?.id === id ? noChange : { toString: () => text }}
    @input=${input}
    @compositionend=${input}
  />`;
}

export function highlighted(text, word) {
  if (!word) return text;
  const escaped = word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/[ -]/g, "[ -]?");
  const pattern = /^[\x20-\x7e]+$/.test(word) ? `(?<![a-z])${escaped}(?:e?s)?` : escaped;
  return text.split(new RegExp(`(${pattern})`, "i")).map((part, i) => (i % 2 ? html`<mark>${part}</mark>` : part));
}

export const webLink = (url, label = url) =>
  /^https?:\/\//i.test(url) ? html`<a href=${url} target="_blank" rel="noopener noreferrer">${label}</a>` : nothing;
