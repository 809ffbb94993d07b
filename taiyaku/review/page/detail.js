// One item, with its candidates, the evidence for the chosen one, and what can be decided.

import { correct } from "./correction.js";
import { accept, acceptAsSynonym, canDismiss, clear, decideMany, dismiss, reject } from "./deciding.js";
import {
  button,
  counted,
  current,
  figure,
  html,
  lastStep,
  meter,
  nothing,
  OTHER,
  RELATIONS,
  SIGNS,
  statusClass,
  steps,
  when,
} from "./parts.js";
import { choose, chosen } from "./queue.js";
import { example, side } from "./sides.js";
import { addressOf, attempt, place, state } from "./state.js";

export const NUMBERED = 9;
// A click that comes sooner than this after an item appears was meant for the one before.
const LEAST_READING_MILLISECONDS = 400;

const onPurpose = (action) => (event) => {
  event.stopPropagation();
  const isTooSoon = event.detail > 0 && performance.now() - state.shownAt < LEAST_READING_MILLISECONDS;
  if (event.detail <= 1 && !isTooSoon) attempt(action);
};

// Classifications repeat a name down to their last level, and a repeat says nothing.
function parentNote({ path }) {
  const parent = path.split("/").findLast((step) => !path.endsWith(`/${step}`) && step !== path);
  return parent ? `in ${steps(parent)}` : "";
}

function candidateRow(item, candidate, index) {
  const { relation, status, name } = candidate;
  const lang = item.kind === "term" || item.kind === "sentence" ? "en" : OTHER[item.lang];
  const note = candidate.side?.path ? parentNote(candidate.side) : candidate.is_new === 0 ? "in the dictionary" : "";
  return html`<li class=${status} aria-current=${current(index === state.chosen)} @click=${() => choose(index)}>
    <button class="pick" aria-label="Accept ${name}" title="Accept" @click=${onPurpose(() => accept(index))}>
      ${index < NUMBERED ? index + 1 : "✓"}
    </button>
    <span class="what" lang=${lang}><b class="name">${name}</b> <span class="faint">${note}</span></span>
    ${when(relation, () => html`<span class="relation" title=${RELATIONS[relation]}>${SIGNS[relation]} ${relation}</span>`)}
    ${meter(candidate.confidence, status)}<span class="status">${status}</span>
  </li>`;
}

function reasons(candidate) {
  const reason = ({ text, strength, is_against }) =>
    html`<li class=${strength ? (is_against ? "against" : "for") : "fact"}>
      ${when(strength, () => html`<b>${is_against ? "Against" : "For"}, ${strength}</b>`)} ${text}
    </li>`;
  return html`<ul id="reasons" aria-label="Evidence">
    ${candidate.reasons.map(reason)}
  </ul>`;
}

function changeNote({ change, kind, was, was_relation, was_confidence }) {
  const name = was && (kind === "term" ? was : steps(was));
  const before = was
    ? ` Before the last crawl: ${name} (${[was_relation, figure(was_confidence)].filter(Boolean).join(", ")}).`
    : "";
  const words = { new: "This result is new.", gone: "This result is gone.", different: "This result has changed." };
  return html`<p id="change" class="note">${words[change]}${before}</p>`;
}

function about(item) {
  if (item.queue !== "term") return nothing;
  const { reading, part_of_speech, frequency, category } = item.candidates[0] ?? {};
  const facts = [
    reading,
    part_of_speech,
    frequency && `seen ${counted(frequency, "time")}`,
    category && `mostly in ${lastStep(category)}`,
  ];
  return html`<small>${facts.filter(Boolean).join(" · ")}</small>
    <a href=${addressOf("words", { q: item.name })}>senses</a>
    <a href=${addressOf("sentence", { q: item.name, show: "", item: "" })}>sentences</a>`;
}

function comparison(item, candidate) {
  if (item.side) {
    const sides = [side(item.side), when(candidate, () => side(candidate.side))];
    return html`<div class="sides">${item.lang === "ja" ? sides : sides.reverse()}</div>`;
  }
  return candidate?.examples.map((each) => example(each, item.kind === "term" ? candidate : {}));
}

export function detailView() {
  const [item, candidate] = [state.item, chosen()];
  if (!item) {
    const why =
      place.tab === "change" && !state.counts?.all && !place.q && !place.field
        ? " Changes appear once you run on a changed source."
        : "";
    return when(state.counts && !state.isLeaving, () => html`<p class="faint">Nothing is in this list.${why}</p>`);
  }
  const isLeft = item.state !== "gone" && item.candidates.every(({ status }) => status === "rejected");
  return html`<h2 class=${item.queue}>
      <span lang=${item.lang}>${item.name}</span>
      <span class="status ${statusClass(item.state)}">${item.state}</span> ${about(item)}
    </h2>
    ${when(item.change, () => changeNote(item.change))}
    <ol id="candidates">
      ${item.candidates.map((each, index) => candidateRow(item, each, index))}
    </ol>
    ${when(isLeft && item.state === "no candidate", () => html`<p class="note">No candidate is left. Name the right one, or say that there is no counterpart.</p>`)}
    ${when(candidate, () => reasons(candidate))} ${comparison(item, candidate)}`;
}

// Key, label, action, and the items that it is for.
const isOf =
  (...queues) =>
  ({ queue }) =>
    queues.includes(queue);
export const ACTIONS = [
  ["a", "Accept", () => accept(), () => chosen()],
  ["e", "as exact", () => accept(state.chosen, "exact"), isOf("category")],
  ["b", "as broader", () => accept(state.chosen, "broader"), isOf("category")],
  ["n", "as narrower", () => accept(state.chosen, "narrower"), isOf("category")],
  ["s", "as a synonym", acceptAsSynonym, isOf("term")],
  ["r", "Reject", reject, () => chosen()],
  ["c", "Correct or add", () => correct(), ({ queue }) => queue !== "concept"],
  ["0", "No counterpart", () => dismiss("no counterpart"), canDismiss],
  ["t", "Not a term", () => dismiss("not a term"), isOf("term")],
  ["A", "Accept all", () => decideMany("accepted"), isOf("concept")],
  ["x", "Clear", clear, () => true],
];

export function actionsView() {
  const item = state.item;
  const fitting =
    item && item.state !== "gone" ? ACTIONS.filter(([key, , , isFor]) => "ar".includes(key) || isFor(item)) : [];
  return fitting.map(([key, label, action]) =>
    button(key, label, onPurpose(action), "aebnsr".includes(key) && !chosen()),
  );
}
