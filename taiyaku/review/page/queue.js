// Loading a list, and moving through it.

import { get, post } from "./api.js";
import { attempt, latest, place, redraw, setPlace, state } from "./state.js";
import { revealInTrees } from "./trees.js";

const PAGE = 100;
const lastList = latest();
const lastItem = latest();
const lastCounts = latest();

export const usualShow = () => (place.tab === "change" ? "open" : "doubtful");
export const shown = () => place.show || (place.q ? "all" : usualShow());
export const listQuery = () => ({ kind: place.tab, lang: place.lang, show: shown(), q: place.q, field: place.field });
export const rowId = ({ queue, lang, key }) => `${queue} ${lang} ${key}`;
export const isOpen = ({ status }) => status === "confident" || status === "doubtful";
export const chosen = () => state.item?.candidates[state.chosen];
export const position = () => state.rows.findIndex((row) => row.key === place.item);

const sameAs = (pair) => (other) => other.ja === pair?.ja && other.en === pair?.en;

export function choose(index) {
  const size = state.item?.candidates.length;
  if (!size || state.isLeaving) return;
  state.chosen = (index + size) % size;
  redraw();
  document.querySelector("#candidates [aria-current]")?.scrollIntoView({ block: "nearest" });
  if (place.trees) attempt(revealInTrees);
}

// A row names an item by its queue, language and key. Until the item is on screen, nothing can be decided.
export async function showItem(row, pair = null) {
  setPlace({ item: row?.key ?? "" });
  state.isLeaving = true;
  redraw();
  document.querySelector("#items [aria-current]")?.scrollIntoView({ block: "nearest" });
  let item = null;
  try {
    item = await lastItem(row ? get("item", { kind: row.queue, lang: row.lang, key: row.key }) : null);
  } finally {
    if (item !== undefined) {
      // What a recrawl took away has only its row.
      state.item = row?.change ? { candidates: [], ...row, ...item } : item;
      state.chosen = Math.max(item?.candidates.findIndex(sameAs(pair ?? item)) ?? 0, 0);
      Object.assign(state, { isLeaving: false, shownAt: performance.now() });
      redraw();
      document.getElementById("detail")?.scrollTo(0, 0);
    }
  }
  if (item && place.trees) await revealInTrees();
}

// `isWanted` says whether the answer may still take the place of what is on screen.
export async function refreshItem(isWanted) {
  const before = state.item;
  if (!before) return;
  const item = await get("item", { kind: before.queue, lang: before.lang, key: before.key });
  if (state.item !== before || !isWanted()) return;
  const pair = chosen();
  state.item = { ...before, ...(item ?? { candidates: [], state: "gone" }) };
  state.chosen = Math.max(state.item.candidates.findIndex(sameAs(pair)), 0);
  if (place.trees) await revealInTrees();
}

// Decided rows stay where they are until the list is opened again, so that nothing moves under the pointer.
export async function refreshRows() {
  const rows = state.rows;
  if (!state.counts) return;
  const [now, list] = await Promise.all([
    post(
      "rows",
      rows.map(({ queue, lang, key }) => [queue, lang, key]),
    ),
    lastCounts(get("items", { ...listQuery(), limit: 0 })),
  ]);
  now.forEach((row, index) => Object.assign(rows[index], row ?? { state: "gone" }));
  if (list && rows === state.rows) state.counts = list.counts;
}

export async function loadMore() {
  const rows = state.rows;
  const { items, total } = await get("items", { ...listQuery(), limit: rows.length + PAGE });
  if (rows !== state.rows) return;
  const known = new Set(rows.map(rowId));
  rows.push(...items.filter((row) => !known.has(rowId(row))));
  state.unloaded = total - items.length;
}

export async function loadRows() {
  const list = await lastList(get("items", { ...listQuery(), limit: PAGE, item: place.item }));
  if (!list) return false;
  Object.assign(state, { rows: list.items, counts: list.counts, unloaded: list.total - list.items.length });
  state.marked.clear();
  setPlace({ lang: list.lang });
  return true;
}

export async function openList() {
  state.isLeaving = true;
  lastItem(null);
  try {
    if (!(await loadRows())) return;
  } catch (error) {
    Object.assign(state, { rows: [], unloaded: 0, item: null, isLeaving: false });
    throw error;
  }
  const named = place.item && place.tab !== "change" && { queue: place.tab, lang: place.lang, key: place.item };
  await showItem(state.rows[position()] ?? (named || state.rows[0]));
  if (!state.item && state.rows.length && !state.isLeaving) await showItem(state.rows[0]);
}

export function closeList() {
  lastList(null);
  lastItem(null);
  Object.assign(state, { rows: [], counts: null, unloaded: 0, item: null, isLeaving: false });
}

export function filter(changes) {
  setPlace({ ...changes, item: "" });
  return attempt(openList);
}

// Returns whether there was an item to go to.
export async function step(by) {
  if (position() + by >= state.rows.length && state.unloaded) await loadMore();
  const row = state.rows[Math.max(position() + by, 0)];
  if (row) await showItem(row);
  return Boolean(row);
}
