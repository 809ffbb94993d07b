// What a category or a document holds, and examples with their sources.

import { get } from "./api.js";
import { dialogForm, openDialog } from "./dialog.js";
import { count, highlighted, html, steps, stepsAbove, webLink, when } from "./parts.js";
import { attempt } from "./state.js";

function openSource(lang, name, word = "") {
  return attempt(async () => {
    const source = await get("source", { lang, name });
    openDialog(() => dialogForm(source.path ? "Category" : "Document", side(source, word, true)));
    document.querySelector("dialog mark")?.scrollIntoView({ block: "center" });
  });
}

const sourceLink = (lang, name, label, word = "") =>
  html`<button type="button" class="link" @click=${() => openSource(lang, name, word)}>${label}</button>`;

function heading(label, shown, all, showAll) {
  const size = shown < all ? `${count(shown)} of ${count(all)}` : count(all);
  return html`<h4>${label} (${size}) ${when(shown < all, showAll)}</h4>`;
}

function categorySide({ lang, path, name, external_id, description, synonyms, children, listings, ...own }, isWhole) {
  const showAll = () => when(!isWhole, () => sourceLink(lang, path, "show more"));
  return html`<h3 lang=${lang}>${name}</h3>
    <p class="faint" lang=${lang}>${stepsAbove(path)}</p>
    ${when(external_id, () => html`<p class="faint">id ${external_id} ${webLink(external_id, "open")}</p>`)}
    ${when(description, () => html`<p class="text" lang=${lang}>${description}</p>`)}
    ${when(
      synonyms.length,
      () =>
        html`<h4>Also called</h4>
          <p lang=${lang}>${synonyms.join(" · ")}</p>`,
    )}
    ${when(
      children.length,
      () =>
        html`${heading("Subcategories", children.length, own.child_count, showAll)}
          <ul class="inline" lang=${lang}>
            ${children.map((child) => html`<li>${sourceLink(lang, child.path, child.name)}</li>`)}
          </ul>`,
    )}
    ${when(
      listings.length,
      () =>
        html`${heading("Listings", listings.length, own.listing_count, showAll)}
          <ul class="listings" lang=${lang}>
            ${listings.map(
              ({ url, title, text }) =>
                html`<li>
                  ${title}
                  <span class=${title ? "faint" : ""}>${text}</span>
                  ${when(text.endsWith("…"), () => sourceLink(lang, url, "read all"))} ${webLink(url, "open")}
                </li>`,
            )}
          </ul>`,
    )}
    ${when(!description && !synonyms.length && !children.length && !listings.length, () => html`<p class="faint">It has only its name.</p>`)}`;
}

const documentSide = ({ lang, url, title, text, category }, word) =>
  html`<h3 lang=${lang}>${highlighted(title, word)}</h3>
    <p class="faint">${url} ${webLink(url, "open")}</p>
    <p class="faint" lang=${lang}>in ${sourceLink(lang, category, steps(category))}</p>
    <p class="text" lang=${lang}>${highlighted(text, word)}</p>`;

export const side = (own, word = "", isWhole = false) =>
  html`<section class="side">${own.path ? categorySide(own, isWhole) : documentSide(own, word)}</section>`;

export function example(own, words = {}) {
  const half = (lang) => {
    const url = own[`${lang}_url`];
    const [before, after] = own.around?.[lang] ?? [];
    const text =
      before || after
        ? html`<span class="faint">${before}<mark>${own[lang]}</mark>${after}</span>`
        : highlighted(own[lang], words[lang]);
    return html`<div>
      <p class="text" lang=${lang}>${text}</p>
      ${when(url, () => html`<cite>${sourceLink(lang, url, url, own[lang])} ${webLink(url, "open")}</cite>`)}
    </div>`;
  };
  return html`<blockquote class=${own.is_pair ? "pair" : "apart"}>
    ${when(!own.is_pair, () => html`<small>A use in each language. These are not known to translate each other.</small>`)}
    ${half("ja")}${half("en")}
  </blockquote>`;
}
