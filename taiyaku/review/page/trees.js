// The two trees, loaded a page of a level at a time, with a line for each link whose ends are both in view.

import { byId, get, html, inTurn, svg } from "./common.js";

const SIGNS = { exact: "=", broader: "⊂", narrower: "⊃" };
// For each language: parent id (null at the top) -> the page of its children that is shown.
const shown = { ja: new Map(), en: new Map() };
const selected = { ja: null, en: null };
export const onPick = {};

async function load(lang, parent, offset) {
  shown[lang].set(parent, await get("children", { lang, parent: parent ?? "", offset }));
  draw(lang);
}

function toggle(lang, id) {
  if (shown[lang].delete(id)) draw(lang);
  else inTurn(() => load(lang, id, 0));
}

function node(lang, { id, name, path, has_children, links }) {
  const open = shown[lang].has(id);
  const [link] = links;
  const hint = lang === "ja" ? link && `${SIGNS[link.relation]} ${link.name}` : links.map((l) => l.name).join("、");
  const line = html(
    "div",
    {
      class: `node ${link?.status ?? "unmatched"}`,
      title: path,
      "data-id": id,
      "data-link": link?.id,
      "data-status": link?.status,
      "aria-current": id === selected[lang] ? "true" : null,
    },
    has_children
      ? html("button", { "aria-expanded": open, "aria-label": name, click: () => toggle(lang, id) }, open ? "▾" : "▸")
      : html("button", { disabled: "" }),
    html("b", { click: () => onPick[lang](path) }, name),
    html("span", {}, hint || "unmatched"),
  );
  return html("li", {}, line, open && level(lang, id));
}

function level(lang, parent) {
  const page = shown[lang].get(parent);
  const turn = (offset, label) =>
    offset !== null && html("li", {}, html("button", { click: () => inTurn(() => load(lang, parent, offset)) }, label));
  const nodes = page.nodes.map((each) => node(lang, each));
  return html("ul", {}, turn(page.previous, "earlier…"), nodes, turn(page.next, "more…"));
}

function draw(lang) {
  byId(`tree-${lang}`).replaceChildren(level(lang, null));
  drawLines();
}

function drawLines() {
  const frame = byId("lines").getBoundingClientRect();
  const height = (element) => {
    const box = element?.getBoundingClientRect();
    const y = box && box.top + box.height / 2 - frame.top;
    return y >= 0 && y <= frame.height ? y : null;
  };
  const line = (from, toId, kind) => {
    const [a, b] = [height(from), height(byId("tree-en").querySelector(`[data-id="${toId}"]`))];
    const w = frame.width;
    return a !== null && b !== null && svg("path", { class: kind, d: `M0 ${a}C${w / 2} ${a} ${w / 2} ${b} ${w} ${b}` });
  };
  const tree = byId("tree-ja");
  const lines = [...tree.querySelectorAll("[data-link]")].map((n) => line(n, n.dataset.link, n.dataset.status));
  lines.push(line(tree.querySelector("[aria-current]"), selected.en, "chosen"));
  byId("lines").replaceChildren(...lines.filter(Boolean));
}

export async function reveal(ja, en) {
  Object.assign(selected, { ja, en });
  await Promise.all(
    ["ja", "en"].map(async (lang) => {
      const levels = await get("levels", { lang, id: selected[lang] ?? "" });
      shown[lang] = new Map(levels.map((page) => [page.parent, page]));
      draw(lang);
      byId(`tree-${lang}`).querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
    }),
  );
  drawLines();
}

for (const lang of ["ja", "en"]) byId(`tree-${lang}`).addEventListener("scroll", drawLines);
addEventListener("resize", drawLines);
