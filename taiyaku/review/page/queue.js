// The list of items to review, and the decisions on them.

import { byId, get, html, inTurn, meter, save, say } from "./common.js";
import { askCorrection } from "./correction.js";
import { showDetail } from "./detail.js";
import { onPick, reveal } from "./trees.js";

// After a rejection, the next candidate is offered if it is at least this likely.
const WORTH_A_LOOK = 0.05;
const state = { kind: null, filters: null, items: [], more: false, at: 0, candidate: 0 };
const undoStack = [];

const current = () => state.items[state.at];
const chosen = () => current()?.candidates[state.candidate];
const isOpen = (candidate) => ["confident", "doubtful"].includes(candidate.status);

function leading({ candidates }) {
  const accepted = candidates.findIndex((each) => each.status === "accepted");
  return accepted >= 0 ? accepted : Math.max(candidates.findIndex(isOpen), 0);
}

function row(item) {
  const best = item.candidates[leading(item)];
  return html(
    "li",
    { class: best?.status ?? "unmatched", click: () => inTurn(() => go(state.items.indexOf(item))) },
    html("b", { lang: "ja" }, item.name),
    html("span", { class: "name" }, best?.name ?? "no candidate"),
    best && meter(best.confidence, best.status),
  );
}

async function draw() {
  const rows = byId("items").children;
  byId("items").querySelector("[aria-current]")?.removeAttribute("aria-current");
  rows[state.at]?.setAttribute("aria-current", "true");
  rows[state.at]?.scrollIntoView({ block: "nearest" });
  showDetail(current(), state.candidate, (place) => inTurn(() => pick(place)));
  if (state.kind === "category") await reveal(current()?.id, chosen()?.id);
}

// Whether the server's list still counts an item that this page has listed.
function stillListed({ candidates, fetchedAlone }) {
  const has = (...statuses) => candidates.some((each) => statuses.includes(each.status));
  const decided = has("accepted", "rejected");
  const lists = { all: true, decided, unmatched: !has("accepted", "confident") };
  return !fetchedAlone && (lists[state.filters.show] ?? !decided);
}

async function loadMore() {
  const offset = state.items.filter(stillListed).length;
  const page = await get("items", { kind: state.kind, ...state.filters, offset });
  const listed = new Set(state.items.map((item) => item.key));
  const items = page.items.filter((item) => !listed.has(item.key));
  state.more = items.length > 0 && offset + page.items.length < page.total;
  state.items.push(...items);
  byId("items").append(...items.map(row));
  byId("total").textContent = page.total.toLocaleString("en");
}

async function go(place, candidate) {
  if (place >= state.items.length - 1 && state.more) await loadMore();
  state.at = Math.max(0, Math.min(place, state.items.length - 1));
  state.candidate = candidate ?? (current() ? leading(current()) : 0);
  await draw();
}

function pick(place) {
  const count = current()?.candidates.length || 1;
  return go(state.at, (place + count) % count);
}

async function reload() {
  state.filters = { show: byId("show").value, q: byId("search").value, category: byId("scope").value };
  state.items = [];
  byId("items").replaceChildren();
  try {
    await loadMore();
  } finally {
    state.more &&= state.items.length > 0;
    await go(0);
  }
}

export async function openQueue(kind) {
  if (kind !== state.kind) {
    state.kind = kind;
    byId("search").value = "";
    byId("show").querySelector("[value=unmatched]").hidden = kind !== "category";
    if (byId("show").value === "unmatched") byId("show").value = "doubtful";
    await reload();
  } else await draw();
}

// Fetch one item afresh, and return its place in the list. An item that is not listed goes before the current one.
async function refresh(key) {
  const item = await get("item", { kind: state.kind, key });
  const place = state.items.findIndex((each) => each.key === key);
  const rows = byId("items");
  if (place >= 0) {
    rows.children[place].replaceWith(row(Object.assign(state.items[place], item)));
    return place;
  }
  item.fetchedAlone = true;
  state.items.splice(state.at, 0, item);
  rows.insertBefore(row(item), rows.children[state.at] ?? null);
  return state.at;
}

async function decide(changes) {
  const { kind, key, ja, name } = current();
  const undo = await save(changes.map((change) => ({ kind, ja, ...change })));
  if (undo.length) undoStack.push({ kind, key, name, undo, candidate: state.candidate });
  const last = changes.at(-1);
  say(`${last.verdict}: ${name} → ${kind === "category" ? last.en.split("/").at(-1) : last.en}`);
  await refresh(key);
}

async function accept(relation) {
  if (!chosen() || (relation && state.kind !== "category")) return;
  await decide([{ en: chosen().en, verdict: "accepted", relation: relation ?? chosen().relation }]);
  await go(state.at + 1);
}

async function reject() {
  if (!chosen()) return;
  await decide([{ en: chosen().en, verdict: "rejected" }]);
  const next = current().candidates.findIndex((each) => isOpen(each) && each.confidence >= WORTH_A_LOOK);
  await (next >= 0 ? pick(next) : go(state.at + 1));
}

async function clear() {
  if (!chosen()) return;
  await decide([{ en: chosen().en, verdict: "cleared" }]);
  await go(state.at);
}

async function undo() {
  const last = undoStack.at(-1);
  if (!last) return say("Nothing to undo.");
  await save(last.undo);
  undoStack.pop();
  say(`Undid the decision on ${last.name}`);
  if (last.kind === state.kind) await go(await refresh(last.key), last.candidate);
}

async function replace(en, relation) {
  const wrong = chosen() && chosen().en !== en ? [{ en: chosen().en, verdict: "rejected" }] : [];
  await decide([...wrong, { en, verdict: "accepted", relation }]);
  await go(state.at + 1);
}

function correct(proposal) {
  if (!current()) return;
  // The box opens at once, or the letters of the correction would be taken for commands.
  byId("correction").showModal();
  inTurn(() => askCorrection(current(), proposal ?? (state.kind === "term" ? chosen()?.en : ""), replace));
}

const steps = {
  j: () => go(state.at + 1),
  k: () => go(state.at - 1),
  l: () => pick(state.candidate + 1),
  h: () => pick(state.candidate - 1),
  a: () => accept(),
  e: () => accept("exact"),
  b: () => accept("broader"),
  n: () => accept("narrower"),
  r: reject,
  x: clear,
  u: undo,
};
export const actions = Object.fromEntries(Object.entries(steps).map(([key, step]) => [key, () => inTurn(step)]));
actions.c = () => correct();

onPick.ja = (path) => inTurn(async () => go(await refresh(path)));
onPick.en = correct;

byId("filters").addEventListener("change", (event) => {
  event.target.blur();
  inTurn(reload);
});
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("search").addEventListener("input", (event) => {
  // A search is for a known item, so it looks at all of them.
  if (event.target.value) byId("show").value = "all";
});
byId("items").addEventListener("scroll", ({ target }) => {
  const nearEnd = () => target.scrollTop + 2 * target.clientHeight > target.scrollHeight;
  if (state.more && nearEnd()) inTurn(() => state.more && nearEnd() && loadMore());
});
