// Tabs and keys.

import { byId, inTurn } from "./common.js";
import { showOverview } from "./overview.js";
import { actions, openQueue } from "./queue.js";
import { showWord } from "./words.js";

const TABS = ["overview", "category", "term", "document", "words"];
const ARROWS = { ArrowDown: "j", ArrowUp: "k", ArrowLeft: "h", ArrowRight: "l" };

function route() {
  const [name, word = ""] = location.hash.slice(1).split("/");
  const tab = TABS.includes(name) ? name : "overview";
  const section = tab === "overview" || tab === "words" ? tab : "queue";
  document.body.dataset.tab = tab;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== section;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
  if (section === "queue") inTurn(() => openQueue(tab));
  else inTurn(tab === "words" ? () => showWord(decodeURIComponent(word)) : showOverview);
}

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("correction").open) return;
  if (event.target.matches("input, select")) {
    if (event.key !== "Escape") return;
    event.target.blur();
  } else if (TABS[event.key - 1]) {
    location.hash = TABS[event.key - 1];
  } else if (event.key === "/") {
    byId(byId("words").hidden ? "search" : "word").select();
  } else {
    const key = ARROWS[event.key] ?? event.key;
    if (byId("queue").hidden || !Object.hasOwn(actions, key)) return;
    // A key that is held down moves on, but never decides.
    if (!event.repeat || "jkhl".includes(key)) actions[key]();
  }
  event.preventDefault();
}

for (const button of document.querySelectorAll("button[data-key]")) {
  button.addEventListener("click", () => actions[button.dataset.key]());
}
addEventListener("keydown", press);
addEventListener("hashchange", route);
route();
