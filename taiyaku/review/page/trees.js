// The two trees side by side, with a line for each link whose ends are both in view.

import { html, render, svg } from "./parts.js";
import { Tree } from "./tree.js";
import { attempt, redraw, state } from "./state.js";

const trees = { ja: new Tree("ja", attempt), en: new Tree("en", attempt) };

function selected(lang) {
  const item = state.item;
  return item?.lang === lang ? item.key : item?.candidates[state.chosen]?.[lang];
}

export function drawLines() {
  const lines = document.getElementById("lines");
  if (!lines) return;
  const frame = lines.getBoundingClientRect();
  const [ja, en] = document.querySelectorAll("#trees .tree");
  const height = (element) => {
    const box = element?.getBoundingClientRect();
    const y = box && box.top + box.height / 2 - frame.top;
    return y >= 0 && y <= frame.height ? y : null;
  };
  const line = (from, to, kind) => {
    const [a, b, w] = [height(from), height(to), frame.width];
    return a === null || b === null
      ? []
      : [svg`<path class=${kind} d="M0 ${a}C${w / 2} ${a} ${w / 2} ${b} ${w} ${b}"/>`];
  };
  const links = [...ja.querySelectorAll("[data-link]")].flatMap((node) =>
    line(node, en.querySelector(`[data-id="${node.dataset.link}"]`), node.dataset.status),
  );
  render([...links, ...line(ja.querySelector("[aria-current]"), en.querySelector("[aria-current]"), "chosen")], lines);
}

export async function revealInTrees() {
  await Promise.all(Object.values(trees).map((tree) => tree.reveal(selected(tree.lang))));
  redraw();
  for (const node of document.querySelectorAll("#trees [aria-current]")) {
    const tree = node.closest(".tree");
    tree.scrollBy(0, node.getBoundingClientRect().top - tree.getBoundingClientRect().top - tree.clientHeight / 2);
  }
  drawLines();
}

export function treesView(pick) {
  const tree = (lang) =>
    trees[lang].view({
      selected: selected(lang),
      hasLinks: true,
      pick: (path) => pick(lang, path),
      scrolled: drawLines,
    });
  return html`<div id="trees">${tree("ja")}<svg id="lines" aria-hidden="true"></svg>${tree("en")}</div>`;
}
