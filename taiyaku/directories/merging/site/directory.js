"use strict";
// The address holds the place: #c=CATEGORY&p=PAGE or #q=WORDS&p=PAGE. All text is set as text, never as markup.

const PAGE = 50, MOST_CATEGORIES_FOUND = 30, FILES_KEPT = 60, DOUBTFUL = 0.5, TYPING_PAUSE_MS = 200;
const WORDS = {
  en: {
    top: "Top", gloss: "gloss", other: "Japanese", doubtful: "place uncertain", more: "More", original: "Original",
    from: "Listed under", seeAlso: "See also", categories: "Categories", listings: "Listings", none: "Nothing found.",
    previous: "‹ Previous", next: "Next ›", searching: "Searching…", glossHint: "Translated word by word, by machine",
  },
  ja: {
    top: "トップ", gloss: "語訳", other: "英語", doubtful: "分類は未確定", more: "続き", original: "原文",
    from: "元のカテゴリ", seeAlso: "関連カテゴリ", categories: "カテゴリ", listings: "登録項目", none: "見つかりませんでした。",
    previous: "‹ 前へ", next: "次へ ›", searching: "検索中…", glossHint: "機械による逐語訳",
  },
};
const main = document.querySelector("main"), input = document.querySelector("input");
const files = new Map(), waiting = new Map();
let site, say, shown = 0;

function receive(name, data) {
  waiting.get(name)(data);
  waiting.delete(name);
}

function load(name) {
  if (!files.has(name)) {
    if (files.size >= FILES_KEPT) files.delete([...files.keys()].find(each => !waiting.has(each)));
    files.set(name, new Promise((resolve, reject) => {
      waiting.set(name, resolve);
      const script = element("script", { src: `directory-data/${name}.js`, onload: () => script.remove() });
      script.onerror = () => reject(new Error(`directory-data/${name}.js is missing.`));
      document.head.append(script);
    }));
  }
  return files.get(name);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

// Width, letter case, accents and the two kinds of kana do not count in a search.
function fold(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").normalize("NFC")
    .replace(/[ァ-ヶ]/g, kana => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}

function readTree([lang, credits, perFile, titlesPerFile, rows]) {
  const top = { name: WORDS[lang].top, children: [], seeAlso: [], first: 0, count: 0, total: 0 };
  let first = 0;
  const categories = rows.map(([parent, name, otherName, glossed, description, seeAlso, count], number) =>
    ({ number, parent, name, otherName, glossed, description, seeAlso, count, total: count, children: [], first: (first += count) - count }));
  for (const category of categories) (category.above = categories[category.parent] ?? top).children.push(category);
  for (const category of [...categories].reverse()) category.above.total += category.total;
  return { lang, otherLang: lang === "ja" ? "en" : "ja", credits, perFile, titlesPerFile, categories, top };
}

function lineage(category) {
  return category ? [...lineage(category.above), category] : [];
}

function categoryOf(listing) {
  let low = 0, high = site.categories.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (site.categories[middle].first <= listing) low = middle; else high = middle - 1;
  }
  return site.categories[low];
}

const address = place => `#${new URLSearchParams(place)}`;
const link = category => element("a", { href: category.above ? address({ c: category.number }) : "#" }, category.name);
const mark = (text, title = "") => element("span", { className: "mark", title }, text);
const glossMark = () => mark(say.gloss, say.glossHint);

function otherName(category) {
  return category.otherName && category.otherName !== category.name && element(
    "span", { className: "other", lang: site.otherLang }, category.otherName, category.glossed === "other_name" && glossMark());
}

function categoryList(categories, withPath) {
  return element("ul", { className: "categories" }, categories.map(category => element("li", {},
    link(category), category.total && element("small", {}, ` ${category.total.toLocaleString()}`),
    category.glossed === "name" && glossMark(), otherName(category),
    withPath && element("small", {}, lineage(category).slice(1, -1).map(each => each.name).join(" › ")))));
}

async function listing(number) {
  const rows = await load(`listings-${Math.floor(number / site.perFile)}`);
  const [lang, url, title, text, translatedTitle, translatedText, translation, pairedUrl, original, confidence] = rows[number % site.perFile];
  return { number, lang, url, title, text, translatedTitle, translatedText, translation, pairedUrl, original, confidence };
}

// Beside its counterpart, a foreign listing needs no translation.
function article(item, besidePartner) {
  const foreign = item.lang !== site.lang, translated = foreign && !besidePartner;
  const title = (translated && item.translatedTitle) || item.title, text = translated ? item.translatedText : item.text;
  const isWeb = /^https?:\/\//i.test(item.url);
  const heading = element(isWeb ? "a" : "span", isWeb ? { href: item.url, rel: "noopener" } : {}, title || (isWeb ? item.url : ""));
  const details = (foreign || text.length > 120) && element("details", {}, element("summary", { lang: site.lang }, translated ? say.original : say.more),
    translated && element("p", { lang: item.lang }, item.text), foreign && element("small", {}, `${say.from}: ${item.original}`));
  return element("article", { lang: translated ? site.lang : item.lang },
    element("h3", {}, heading, foreign && mark(say.other), translated && item.translation === "gloss" && glossMark(),
      item.confidence < DOUBTFUL && mark(say.doubtful)),
    translated && item.title !== title && element("p", { className: "other", lang: item.lang }, item.title),
    element("p", { className: "text" }, text), details);
}

const arePaired = (native, foreign) => native?.lang === site.lang && foreign?.lang === site.otherLang && foreign.pairedUrl === native.url;

async function entries(numbers, withCategory) {
  const groups = [];
  for (const item of await Promise.all(numbers.map(listing))) {
    if (arePaired(groups.at(-1)?.[0], item)) groups.at(-1).push(item); else groups.push([item]);
  }
  return element("ul", {}, groups.map(group => element("li", { className: "entry" },
    group.map(item => article(item, group.length > 1)),
    withCategory && element("nav", { className: "other" }, lineage(categoryOf(group[0].number)).slice(1).map(link)))));
}

function pages(place, page, hasNext) {
  return (page > 0 || hasNext) && element("div", { className: "pages" },
    page > 0 && element("a", { href: address({ ...place, p: page - 1 }) }, say.previous), `${page + 1}`,
    hasNext && element("a", { href: address({ ...place, p: page + 1 }) }, say.next));
}

async function categoryPage(category, page) {
  const end = category.first + category.count;
  // A page does not end between two paired listings.
  const edge = async number => number >= end ? end
    : number + (number > category.first && arePaired(await listing(number - 1), await listing(number)));
  const [from, to] = [await edge(category.first + page * PAGE), await edge(category.first + (page + 1) * PAGE)];
  document.title = category.name;
  return [
    element("nav", {}, lineage(category).slice(0, -1).map(link)),
    element("h1", {}, category.name, category.glossed === "name" && glossMark(), otherName(category)),
    category.description && element("p", {}, category.description),
    categoryList(category.children),
    category.seeAlso.length && [element("h2", {}, say.seeAlso), categoryList(category.seeAlso.map(number => site.categories[number]), true)],
    await entries(Array.from({ length: to - from }, (_, step) => from + step)),
    pages({ c: category.number }, page, to < end),
  ];
}

// Titles that are the query come first, then titles that hold its words, then texts. Texts are read only as far as needed.
async function findListings(query, matches, wanted, isCurrent) {
  const exact = [], inTitle = [];
  for (let start = 0; start < site.top.total && isCurrent(); start += site.titlesPerFile) {
    const titles = await load(`titles-${start / site.titlesPerFile}`);
    (titles.folded ??= titles.map(fold)).forEach((title, place) => {
      if (matches(title)) (title.split("\n").includes(query) ? exact : inTitle).push(start + place);
    });
  }
  const found = new Set([...exact, ...inTitle]);
  for (let start = 0; start < site.top.total && found.size < wanted && isCurrent(); start += site.perFile) {
    const rows = await load(`listings-${start / site.perFile}`);
    (rows.folded ??= rows.map(row => fold(row.slice(1, 6).join("\n")))).forEach((text, place) => matches(text) && found.add(start + place));
  }
  return [...found];
}

async function searchPage(typed, page, isCurrent) {
  const query = fold(typed).trim(), words = query.split(/\s+/), matches = text => words.every(word => text.includes(word));
  const categories = page ? [] : site.categories
    .filter(category => matches(category.folded ??= fold(`${category.name}\n${category.otherName}`)))
    .sort((one, other) => one.folded.length - other.folded.length).slice(0, MOST_CATEGORIES_FOUND);
  main.replaceChildren(element("p", {}, say.searching));
  const found = await findListings(query, matches, (page + 1) * PAGE + 1, isCurrent);
  document.title = typed;
  return [
    categories.length && [element("h2", {}, say.categories), categoryList(categories, true)],
    found.length && [element("h2", {}, say.listings), await entries(found.slice(page * PAGE, (page + 1) * PAGE), true)],
    !categories.length && !found.length && element("p", {}, say.none),
    pages({ q: typed }, page, found.length > (page + 1) * PAGE),
  ];
}

async function show() {
  const place = new URLSearchParams(location.hash.slice(1)), turn = ++shown, isCurrent = () => turn === shown;
  const query = place.get("q") ?? "", page = Math.max(parseInt(place.get("p")) || 0, 0);
  if (document.activeElement !== input) input.value = query;
  main.ariaBusy = "true";
  const parts = await (query.trim() ? searchPage(query, page, isCurrent) : categoryPage(site.categories[parseInt(place.get("c"))] ?? site.top, page));
  if (!isCurrent()) return;
  main.replaceChildren(element("div", {}, parts.flat()));
  main.ariaBusy = "false";
  scrollTo(0, 0);
}

function search() {
  const target = input.value.trim() ? address({ q: input.value }) : "#";
  if (location.hash.startsWith("#q=")) location.replace(target); else location.assign(target);
}

const fail = error => main.replaceChildren(element("p", {}, error.message));

load("tree").then(data => {
  site = readTree(data);
  say = WORDS[site.lang];
  document.documentElement.lang = site.lang;
  document.querySelector("footer").append(...site.credits.map(credit => element("p", {}, credit)));
  let pause;
  const searchSoon = event => {
    clearTimeout(pause);
    if (!event.isComposing) pause = setTimeout(search, TYPING_PAUSE_MS);
  };
  input.addEventListener("input", searchSoon);
  input.addEventListener("compositionend", searchSoon);
  input.form.addEventListener("submit", event => { event.preventDefault(); search(); });
  addEventListener("hashchange", () => show().catch(fail));
  return show();
}).catch(fail);
