// The keyboard, and where the focus goes.

import { addPair } from "./correction.js";
import { accept, decideMany, toggleMark, undo } from "./deciding.js";
import { ACTIONS, NUMBERED } from "./detail.js";
import { dialogForm, openDialog } from "./dialog.js";
import { openDownload } from "./download.js";
import { html } from "./parts.js";
import { pickField } from "./picker.js";
import { choose, position, step } from "./queue.js";
import { addressOf, attempt, place, state, TABS } from "./state.js";

const ARROWS = { ArrowDown: "j", ArrowUp: "k", ArrowLeft: "h", ArrowRight: "l" };
const HELP = [
  ["1 … 9", "Accept the candidate with that number, in place of any other"],
  ["j k ↓ ↑", "Next and previous item"],
  ["l h → ←", "Next and previous candidate"],
  ["a", "Accept the chosen candidate"],
  ["e b n", "Accept a link as exact, broader (the English category is wider) or narrower"],
  ["s", "Accept a translation as a synonym, beside the others"],
  ["r", "Reject the chosen candidate"],
  ["c", "Name the right answer, or one more"],
  ["0 t", "It has no counterpart; it is not a term"],
  ["x u", "Clear the decision; undo the last step"],
  ["v A R", "Mark the row; accept or reject the marked rows"],
  ["/ f + d", "Search; choose a field; add a pair; download"],
  ["[ ]", "Previous and next tab"],
  ["Esc", "Leave a box or a dialog"],
];

export function openHelp() {
  const row = ([keys, words]) =>
    html`<tr>
      <th>${keys.split(" ").map((key) => (key === "…" ? key : html`<kbd>${key}</kbd>`))}</th>
      <td>${words}</td>
    </tr>`;
  openDialog(() =>
    dialogForm(
      "Keys",
      html`<table>
        ${HELP.map(row)}
      </table>`,
    ),
  );
}

function turnTab(by) {
  const tabs = Object.keys(TABS);
  location.hash = addressOf(tabs.at((tabs.indexOf(place.tab) + by) % tabs.length));
}

const ANYWHERE = {
  "[": () => turnTab(-1),
  "]": () => turnTab(1),
  "/": () => document.getElementById("search")?.select(),
  "?": openHelp,
  d: openDownload,
  u: undo,
};
const MOVES = {
  j: () => step(1),
  k: () => step(-1),
  l: () => choose(state.chosen + 1),
  h: () => choose(state.chosen - 1),
};
const IN_A_LIST = {
  ...Object.fromEntries(
    ACTIONS.map(([key, , action, isFor]) => [key, () => state.item && isFor(state.item) && action()]),
  ),
  ...Object.fromEntries(Array.from({ length: NUMBERED }, (_, index) => [index + 1, () => accept(index)])),
  ...MOVES,
  v: () => toggleMark(state.rows[position()]),
  A: () => decideMany("accepted"),
  R: () => place.tab === "concept" || decideMany("rejected"),
  f: pickField,
  "+": addPair,
};

function press(event) {
  // A key that is held down moves on, but never decides or clicks twice.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.keyCode === 229 || state.dialog)
    return;
  if (event.target.matches("input, select")) {
    if (event.key !== "Escape" && !(event.key === "Enter" && event.target.matches("input"))) return;
    event.target.blur();
    document.getElementById("items")?.focus();
  } else {
    const key = event.target.id === "detail" ? event.key : (ARROWS[event.key] ?? event.key);
    const keys = { ...ANYWHERE, ...(document.getElementById("items") && IN_A_LIST) };
    if (!Object.hasOwn(keys, key)) return;
    if (!event.repeat || key in MOVES) attempt(keys[key]);
  }
  event.preventDefault();
}

export function listenToKeys() {
  let isByPointer = false;
  addEventListener("pointerdown", () => (isByPointer = true), true);
  addEventListener("keydown", () => (isByPointer = false), true);
  addEventListener("keydown", press);
  // What the pointer has used gives the keys back to the list, so that Space does not click it again.
  const letGo = (controls) => (event) => isByPointer && !state.dialog && event.target.closest(controls)?.blur();
  addEventListener("click", letGo("button, [type=checkbox]"), true);
  addEventListener("change", letGo("select"), true);
}
