// A word's translations and concepts.

import { byId, example, get, html, meter } from "./common.js";

const link = (word, ...more) => html("a", { class: "chip", href: `#words/${encodeURIComponent(word)}` }, word, more);

function translations(entry, group) {
  const rows = entry[group].map(({ text, confidence, status, sense, categories, examples }) => {
    const notes = [sense && `sense ${sense}`, status === "accepted" && status, ...categories].filter(Boolean);
    const words = entry.lang === "ja" ? [entry.word, text] : [text, entry.word];
    return html(
      "li",
      {},
      confidence !== null && meter(confidence, status ?? "confident"),
      html("b", {}, text),
      html("span", { class: "faint" }, notes.join(" · ")),
      examples.slice(0, 1).map((each) => example(each, ...words)),
    );
  });
  return rows.length > 0 && [html("h3", {}, group), html("ol", {}, rows)];
}

function concept({ ja, en, categories }) {
  const terms = (words) => words.map((word, place) => link(word, !place && words.length > 1 && html("small", {}, "preferred")));
  const where = html("p", { class: "faint" }, categories.join(" · "));
  return html("div", { class: "concept" }, html("p", { lang: "ja" }, terms(ja)), html("p", {}, terms(en)), where);
}

function card(entry) {
  const concepts = entry.concepts.map(concept);
  return html(
    "section",
    { class: "card" },
    html("h2", {}, html("span", { lang: entry.lang }, entry.word), html("small", {}, entry.reading)),
    html("div", {}, ["dictionary", "mined", "guessed"].map((group) => translations(entry, group))),
    html("div", {}, html("h3", {}, "concepts"), concepts.length ? concepts : "None of its translations is likely."),
  );
}

export async function showWord(word) {
  byId("word").value = word;
  if (!word) return byId("entries").replaceChildren();
  const { entries, suggestions } = await get("word", { q: word });
  const none = html("p", {}, "Nothing found. ", suggestions.map((each) => link(each)));
  byId("entries").replaceChildren(...(entries.length ? entries.map(card) : [none]));
}

byId("word-form").addEventListener("submit", (event) => {
  event.preventDefault();
  byId("word").blur();
  location.hash = `words/${encodeURIComponent(byId("word").value)}`;
});
