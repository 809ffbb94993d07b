// Decisions. Each is on the pair that was on screen when it was made, however long the saving takes.

import { get, post } from "./api.js";
import { capital, counted, lastStep, OTHER } from "./parts.js";
import { choose, chosen, isOpen, listQuery, refreshItem, refreshRows, rowId, showItem, step } from "./queue.js";
import { checkRun } from "./rerun.js";
import { addressOf, attempt, cut, place, remember, remembered, say, state } from "./state.js";

const MOST_NAMED = 3;
const MOST_NAME_CHARS = 60;
const MOST_KEPT_CHARS = 1e6; // of the steps to undo that outlive a reload
const history = remembered("undo", []);
let [turn, unsaved] = [Promise.resolve(), 0];

export const canUndo = () => history.length > 0;
export const isOneOfMany = ({ queue }) => queue === "concept" || queue === "sentence"; // all its rows may be right
export const canDismiss = ({ queue }) => !isOneOfMany({ queue });

function keepHistory() {
  let chars = 0;
  remember(
    "undo",
    history
      .toReversed()
      .filter((each) => (chars += JSON.stringify(each).length) < MOST_KEPT_CHARS)
      .reverse(),
  );
}

function inWords({ kind, ja, en, verdict, relation }) {
  const name = (side) =>
    cut(kind === "term" || kind === "sentence" || side.includes("://") ? side : lastStep(side), MOST_NAME_CHARS);
  const pair = [ja, en].filter(Boolean).map(name).join(" → ");
  return `${verdict}: ${pair}${relation ? ` (${relation})` : ""}`;
}

function listed(decisions) {
  const more = decisions.length - MOST_NAMED;
  return decisions.slice(0, MOST_NAMED).map(inWords).join("; ") + (more > 0 ? ` and ${more} more` : "");
}

// Saves keep their order. What follows one waits for the saves that were asked for meanwhile.
async function inTurn(save, moveOn = false) {
  const item = state.item;
  const saving = turn.then(save);
  turn = saving.catch(() => {});
  unsaved++;
  state.isLeaving ||= moveOn;
  try {
    await saving;
  } catch (error) {
    if (moveOn && state.item === item) state.isLeaving = false;
    if (--unsaved === 0) await refreshItem(() => !unsaved).catch(() => {});
    throw error;
  }
  unsaved--;
  const isStillThere = state.item === item && place.item === item?.key;
  const afterwards = async () => {
    if (moveOn && isStillThere && (await step(1))) return;
    if (!unsaved) await refreshItem(() => !unsaved);
    if (moveOn && isStillThere) state.isLeaving = false;
  };
  attempt(() => Promise.all([afterwards(), refreshRows(), checkRun()]));
}

// It fails only if nothing was saved.
export function save(decisions, { moveOn = false, words = null } = {}) {
  const { queue, lang, key, change } = state.item ?? {};
  const { ja, en } = decisions.find((each) => each.verdict !== "cleared") ?? decisions[0] ?? {};
  const from = key && { tab: place.tab, row: { queue, lang, key, change }, pair: { ja, en } };
  const field = place.field;
  if (state.item) state.marked.delete(rowId(state.item));
  return inTurn(async () => {
    const { saved, undo, replaced } = await post(
      "decisions",
      decisions.map((each) => ({ ...each, field })),
    );
    const made = saved.filter((each) => each.verdict !== "cleared");
    const done = words ?? listed(made.length ? made : saved);
    if (!undo.length) return say(`No change. ${capital(done)}`);
    history.push({ undo, done, from: words ? null : from });
    keepHistory();
    say(capital(done) + (replaced.length ? `. It replaced ${listed(replaced)}` : ""));
  }, moveOn);
}

export async function undo() {
  let last;
  await inTurn(async () => {
    if (!(last = history.at(-1))) return say("There is nothing to undo.");
    await post("undo", last.undo);
    history.pop();
    keepHistory();
    say(`Undid ${last.done}`);
  });
  if (last?.from?.tab === place.tab) await showItem(last.from.row, last.from.pair);
  else if (last?.from) location.hash = addressOf(last.from.tab, { lang: last.from.row.lang, item: last.from.row.key });
}

export const decision = ({ kind }, { ja, en }, verdict, relation = null) => ({ kind, ja, en, verdict, relation });

const dismissal = (row, verdict) =>
  decision(row, { [row.lang]: row.kind === "term" ? row.name : row.key, [OTHER[row.lang]]: "" }, verdict);

// To pick one is to give up the others, but a category's parts are no rivals.
export function picking(item, pair, relation, kept = null) {
  const part = item.lang === "ja" ? "narrower" : "broader";
  const isRival = (other) =>
    other.status === "accepted" &&
    other !== kept &&
    (other.ja !== pair.ja || other.en !== pair.en) &&
    other.relation !== part;
  const rivals = isOneOfMany(item) || relation === part ? [] : item.candidates.filter(isRival);
  return [...rivals.map((other) => decision(item, other, "cleared")), decision(item, pair, "accepted", relation)];
}

export function isReady() {
  if (state.isLeaving) say("Nothing was decided, since the next item was not on screen yet.");
  return Boolean(state.item) && !state.isLeaving;
}

// The screen shows a verdict at once, so that the next key meets the next candidate.
function markAndGoOn(candidate, status, isNext = isOpen) {
  const { candidates } = state.item;
  candidate.status = status;
  const index = candidates.indexOf(candidate);
  const next = [...candidates.slice(index + 1), ...candidates.slice(0, index)].find(isNext);
  choose(candidates.indexOf(next ?? candidate));
  return Boolean(next);
}

export function accept(index = state.chosen, relation = null) {
  const item = state.item;
  const candidate = isReady() && item.candidates[index];
  if (!candidate || (relation && item.kind !== "category")) return;
  relation ??= candidate.relation;
  const decisions = picking(item, candidate, relation);
  const isPart = (each) => item.lang === "ja" && relation === "narrower" && each.relation === "narrower";
  const hasMore = markAndGoOn(candidate, "accepted", (each) => isOpen(each) && (isOneOfMany(item) || isPart(each)));
  return save(decisions, { moveOn: !hasMore });
}

export function acceptAsSynonym() {
  if (!isReady() || !chosen() || state.item.queue !== "term") return;
  chosen().status = "accepted";
  return save([decision(state.item, chosen(), "accepted")]);
}

export function reject() {
  const candidate = isReady() && chosen();
  if (!candidate) return;
  const hasMore = markAndGoOn(candidate, "rejected");
  return save([decision(state.item, candidate, "rejected")], { moveOn: isOneOfMany(state.item) && !hasMore });
}

export function dismiss(verdict) {
  if (!isReady() || !canDismiss(state.item) || (verdict === "not a term" && state.item.kind !== "term")) return;
  return save([dismissal(state.item, verdict)], { moveOn: true });
}

export function clear() {
  if (!isReady()) return;
  const isDismissed = ["no counterpart", "not a term"].includes(state.item.state);
  if (isDismissed || chosen())
    return save([isDismissed ? dismissal(state.item, "cleared") : decision(state.item, chosen(), "cleared")]);
}

export function toggleMark(row) {
  if (row && row.queue !== "concept" && !state.marked.delete(rowId(row))) state.marked.set(rowId(row), row);
}

export async function markAll() {
  const rows = state.rows;
  const { items } = await get("items", { ...listQuery(), limit: state.counts.all });
  if (rows === state.rows) state.marked = new Map(items.map((row) => [rowId(row), row]));
}

// On the marked rows, each with the candidate that the list shows; in a concept, on all its pairs.
export async function decideMany(verdict) {
  if (place.tab === "concept") {
    if (!isReady()) return;
    const pairs = state.item.candidates.filter((each) => each.status !== "rejected");
    return save(
      pairs.map((pair) => decision(state.item, pair, verdict)),
      { moveOn: true },
    );
  }
  const rows = [...state.marked.values()];
  if (!rows.length) return say("Mark some rows first, with v or their boxes.");
  const isOnPairs = verdict === "accepted" || verdict === "rejected";
  const fitting = rows.filter((row) => row.state !== "gone" && (isOnPairs ? row.ja && row.en : canDismiss(row)));
  const decisions = fitting.map((row) =>
    isOnPairs ? decision(row, row, verdict, row.relation) : dismissal(row, verdict),
  );
  const left = rows.length - fitting.length;
  const words = `${verdict}: ${counted(fitting.length, "row")}${left ? `, leaving ${left} with nothing to decide` : ""}`;
  const marked = state.marked;
  state.marked = new Map();
  await save(decisions, { words }).catch((error) => {
    state.marked = marked;
    throw error;
  });
}
