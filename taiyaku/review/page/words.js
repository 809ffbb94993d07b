// A word's translations, where each of its senses is used, and its concepts.

import { get } from "./api.js";
import { count, counted, html, meter, searchBox, steps, when } from "./parts.js";
import { example } from "./sides.js";
import { addressOf, attempt, latest, place, setPlace } from "./state.js";

const lastWord = latest();
let found = null;

const link = (word, note = "") =>
  html`<a class="chip" href=${addressOf("words", { q: word })}
    >${word}${when(note, () => html`<small>${note}</small>`)}</a
  >`;

function translations(entry, group) {
  const row = ({ text, confidence, status, sense, examples }) => {
    const notes = [sense && `sense ${sense}`, status === "accepted" && status];
    const words = entry.lang === "ja" ? { ja: entry.word, en: text } : { ja: text, en: entry.word };
    return html`<li>
      <b>${text}</b> ${when(confidence !== null, () => meter(confidence, status ?? "confident"))}
      <span class="faint">${notes.filter(Boolean).join(" · ")}</span>
      ${examples
        .filter((each) => each.is_pair)
        .slice(0, 1)
        .map((each) => example(each, words))}
    </li>`;
  };
  return when(
    entry[group].length,
    () =>
      html`<h3>${group}</h3>
        <ol>
          ${entry[group].map(row)}
        </ol>`,
  );
}

const use = ({ translation, documents, places }) =>
  html`<div class="sense">
    <b>${translation}</b> in ${counted(documents, "document")}
    <ul>
      ${places.map(({ path, documents }) => html`<li>${steps(path)} <span class="faint">${count(documents)}</span></li>`)}
    </ul>
  </div>`;

function concept({ ja, en }) {
  const terms = (words) => words.map((word, index) => link(word, !index && words.length > 1 ? "preferred" : ""));
  return html`<div class="concept">
    <p lang="ja">${terms(ja)}</p>
    <p>${terms(en)}</p>
  </div>`;
}

const card = (entry) =>
  html`<section class="card">
    <h2>
      <span lang=${entry.lang}>${entry.word}</span>
      <small
        >${[entry.reading, entry.frequency && `seen ${counted(entry.frequency, "time")}`].filter(Boolean).join(" · ")}</small
      >
      <a href=${addressOf("term", { q: entry.word, show: "", item: "" })}>review</a>
    </h2>
    <div>${["dictionary", "mined", "guessed"].map((group) => translations(entry, group))}</div>
    <div>
      ${when(
        entry.uses.length,
        () =>
          html`<h3>Where each sense was chosen${entry.counted < 1 ? `, in the first ${Math.floor(entry.counted * 100)}% of documents` : ""}</h3>
            ${entry.uses.map(use)}`,
      )}
      ${when(
        entry.concepts.length,
        () =>
          html`<h3>Concepts</h3>
            ${entry.concepts.map(concept)}`,
      )}
    </div>
  </section>`;

export async function loadWord() {
  const answer = await lastWord(place.q.trim() ? get("word", { q: place.q }) : null);
  if (answer !== undefined) found = answer;
}

export function wordsView() {
  function search(q) {
    setPlace({ q });
    attempt(loadWord);
  }
  return html`<main id="words">
    ${searchBox("search", "A word in either language ( / )", place.q, search)}
    <div id="entries">
      ${found?.entries.map(card)}
      ${when(found?.entries.length === 0, () => html`<p>Nothing was found. ${found.suggestions.map((each) => link(each))}</p>`)}
    </div>
  </main>`;
}
