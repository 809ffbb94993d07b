// The list of items, with its filters and what can be done to many rows at once.

import { addPair } from "./correction.js";
import { canDismiss, decideMany, markAll, toggleMark } from "./deciding.js";
import {
  button,
  capital,
  count,
  counted,
  current,
  figure,
  html,
  LANGUAGES,
  lastStep,
  OTHER,
  searchBox,
  select,
  SIGNS,
  statusClass,
  steps,
  when,
} from "./parts.js";
import { pickField } from "./picker.js";
import { filter, loadMore, position, rowId, showItem, shown } from "./queue.js";
import { attempt, place, redraw, setPlace, state } from "./state.js";
import { revealInTrees } from "./trees.js";

const once = (action) => (event) => event.detail > 1 || attempt(action);

function row(own, isCurrent) {
  const { name, answer, relation, confidence, lang, change } = own;
  const mark = (event) => {
    event.stopPropagation();
    toggleMark(own);
    redraw();
  };
  const isWeighed = own.state === "doubtful" || own.state === "confident";
  return html`<li
    class=${statusClass(own.state)}
    aria-current=${current(isCurrent)}
    @click=${() => attempt(() => showItem(own))}
  >
    ${when(own.queue !== "concept", () => html`<input type="checkbox" tabindex="-1" aria-label="Mark ${name}" .checked=${state.marked.has(rowId(own))} @click=${mark} />`)}
    <b lang=${lang}>${name}</b>
    <span class="status">${isWeighed ? figure(confidence) : own.state}</span>
    <span class="answer" lang=${OTHER[lang]}>
      ${when(change, () => html`<em>${change.change} ${change.kind}</em>`)}
      ${when(relation, () => html`<em>${SIGNS[relation]} ${relation}</em>`)} ${answer}
    </span>
  </li>`;
}

function toggleTrees() {
  setPlace({ trees: place.trees ? "" : "1" });
  return place.trees && revealInTrees();
}

function filters() {
  const counts = Object.entries(state.counts ?? {});
  const shows = Object.fromEntries(counts.map(([show, size]) => [show, `${capital(show)} (${count(size)})`]));
  const hasSides = place.tab === "category" || place.tab === "placement";
  return html`<div id="filters" role="search">
    ${searchBox("search", "Search ( / )", place.q, (q) => q !== place.q && filter({ q, show: q && place.q ? place.show : "" }))}
    <label>Show ${select("show", shows, shown(), (show) => filter({ show }))}</label>
    ${when(hasSides, () => html`<label>Side ${select("side", LANGUAGES, place.lang, (lang) => filter({ lang }))}</label>`)}
    <span id="field" title=${steps(place.field)}>
      ${button("f", place.field ? `Field: ${lastStep(place.field)}` : "All fields", pickField)}
      ${when(place.field, () => html`<button aria-label="All fields" @click=${() => filter({ field: "" })}>×</button>`)}
    </span>
    ${when(place.tab === "category", () => html`<button id="show-trees" aria-pressed=${Boolean(place.trees)} @click=${() => attempt(toggleTrees)}>Trees</button>`)}
    ${when(place.tab === "term" || place.tab === "sentence", () => button("+", "Add a pair", addPair))}
  </div>`;
}

function many() {
  const [size, all] = [state.marked.size, state.counts?.[shown()] ?? 0];
  if (place.tab === "concept") return html`<div id="many">${counted(all, "concept")}</div>`;
  return html`<div id="many">
    <span id="total">${size ? `${count(size)} of ${count(all)} marked` : counted(all, "item")}</span>
    ${size ? button("", "Unmark", () => attempt(() => state.marked.clear())) : button("", "Mark all", once(markAll), !all)}
    ${when(
      size,
      () =>
        html`<span class="buttons">
          ${button(
            "A",
            "Accept",
            once(() => decideMany("accepted")),
          )}
          ${button(
            "R",
            "Reject",
            once(() => decideMany("rejected")),
          )}
          ${when(canDismiss({ queue: place.tab }), () =>
            button(
              "",
              "No counterpart",
              once(() => decideMany("no counterpart")),
            ),
          )}
          ${when(place.tab === "term", () =>
            button(
              "",
              "Not terms",
              once(() => decideMany("not a term")),
            ),
          )}
        </span>`,
    )}
  </div>`;
}

function scrolled({ target }) {
  const isNearEnd = target.scrollTop + 2 * target.clientHeight > target.scrollHeight;
  if (isNearEnd && state.unloaded && !state.waiting) attempt(loadMore);
}

export function listView() {
  const at = position();
  return html`<aside aria-label="List">
    ${filters()}
    <ol id="items" tabindex="0" aria-label="Items; j and k move" @scroll=${scrolled}>
      ${state.rows.map((own, index) => row(own, index === at))}
      ${when(state.unloaded, () => html`<li class="more">${button("", `Show more of the other ${count(state.unloaded)}`, () => attempt(loadMore))}</li>`)}
    </ol>
    ${many()}
  </aside>`;
}
