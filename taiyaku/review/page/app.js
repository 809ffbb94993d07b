// The page's frame and its tabs.

import { correct } from "./correction.js";
import { canUndo, undo } from "./deciding.js";
import { actionsView, detailView } from "./detail.js";
import { closeDialog, dialogView } from "./dialog.js";
import { openDownload } from "./download.js";
import { listenToKeys, openHelp } from "./keys.js";
import { listView } from "./list.js";
import { loadOverview, overviewView } from "./overview.js";
import { button, html, nothing, render, when } from "./parts.js";
import { closeList, loadRows, openList, showItem } from "./queue.js";
import { checkRun, openRerun, rerunLabel } from "./rerun.js";
import { addressOf, attempt, hooks, place, readPlace, state, TABS } from "./state.js";
import { drawLines, treesView } from "./trees.js";
import { loadWord, wordsView } from "./words.js";

const pickInTree = (lang, key) =>
  attempt(() => (lang === place.lang ? showItem({ queue: "category", lang, key }) : correct(key)));

const queueView = () =>
  html`<main id="queue">
    ${listView()}
    <section id="work" aria-label="Item" class=${state.isLeaving ? "leaving" : ""}>
      ${when(place.tab === "category" && place.trees, () => treesView(pickInTree))}
      <article id="detail" tabindex="0">${detailView()}</article>
      <footer>${actionsView()}</footer>
    </section>
  </main>`;

// How each tab is loaded and drawn, unless it is a list.
const PAGES = { overview: [loadOverview, overviewView], words: [loadWord, wordsView] };

function pageView() {
  const tab = ([name, label]) =>
    html`<a href=${addressOf(name)} aria-current=${name === place.tab ? "page" : nothing}>${label}</a>`;
  return html`<header>
      <h1>taiyaku</h1>
      <nav>${Object.entries(TABS).map(tab)}</nav>
      ${button("d", "Download", () => attempt(openDownload))}
      <button id="rerun" @click=${() => attempt(openRerun)}>${rerunLabel()}</button>
      ${button("?", "Keys", openHelp)}
    </header>
    ${(PAGES[place.tab]?.[1] ?? queueView)()}
    <div id="messages" role="region" aria-label="Last step">
      ${button("u", "Undo", (event) => event.detail > 1 || attempt(undo), !canUndo())}
      <output id="message" class=${state.message?.isError ? "error" : ""}>${state.message?.text}</output>
    </div>
    ${dialogView()}`;
}

hooks.draw = () => {
  document.body.setAttribute("aria-busy", state.waiting > 0);
  render(pageView(), document.body);
  drawLines();
};

// The item on screen stays as it is, for the reviewer may be about to decide it.
hooks.resultsChanged = () => attempt(PAGES[place.tab]?.[0] ?? (state.isLeaving ? openList : loadRows));

function route() {
  readPlace();
  closeList();
  document.title = `${TABS[place.tab]} · taiyaku review`;
  document.activeElement?.blur();
  attempt(PAGES[place.tab]?.[0] ?? openList);
  if (state.dialog) closeDialog();
}

listenToKeys();
addEventListener("hashchange", route);
addEventListener("resize", drawLines);
route();
attempt(checkRun);
