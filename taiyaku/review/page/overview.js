// Plots of confidence and coverage.

import { byId, get, html, svg } from "./common.js";

const TITLES = { category: "Categories", term: "Terms", document: "Documents" };
let threshold; // from which a result is confident; the server says
const [WIDTH, HEIGHT, LEFT, BOTTOM] = [360, 150, 52, 22];
const x = (share) => LEFT + share * (WIDTH - LEFT - 10);
const y = (share) => 8 + (1 - share) * (HEIGHT - BOTTOM - 8);
const count = (number) => number.toLocaleString("en");
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

function plot(caption, top, marks) {
  const axes = [
    svg("path", { class: "axis", d: `M${x(0)} ${y(1)}V${y(0)}H${x(1)}` }),
    [0, 0.5, threshold].map((at) => svg("text", { x: x(at), y: HEIGHT - 6, "text-anchor": "middle" }, `${at}`)),
    svg("text", { x: LEFT - 6, y: y(1) + 4, "text-anchor": "end" }, top),
    svg("text", { x: LEFT - 6, y: y(0), "text-anchor": "end" }, "0"),
  ];
  const picture = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": caption }, marks, axes);
  return html("figure", {}, html("figcaption", {}, caption), picture);
}

function histogram(bins) {
  const most = Math.max(...bins, 1);
  const bars = bins.map((size, i) => {
    const from = i / bins.length;
    const box = { x: x(from), y: y(size / most), width: x(1 / bins.length) - x(0) - 1, height: y(0) - y(size / most) };
    return svg("rect", { ...box, class: from >= threshold ? "confident" : "doubtful" }, svg("title", {}, count(size)));
  });
  return plot("Confidence of each one's best candidate", count(most), bars);
}

function coverage(bins, total) {
  const points = bins.map((_, i) => `${x(i / bins.length)},${y(sum(bins.slice(i)) / Math.max(total, 1))}`);
  return plot("Coverage at each threshold of confidence", "100%", svg("polyline", { points: points.join(" ") }));
}

function card(kind, { total, bins, decided }) {
  const confident = sum(bins.slice(Math.round(threshold * bins.length)));
  const figures = [
    ["in Japanese", total],
    ["confident", confident],
    ["doubtful", sum(bins) - confident],
    ["no candidate", total - sum(bins)],
    ["accepted", decided.accepted ?? 0],
    ["rejected", decided.rejected ?? 0],
  ];
  return html(
    "section",
    { class: "card" },
    html("h2", {}, html("a", { href: `#${kind}` }, TITLES[kind])),
    html("dl", {}, figures.map(([name, size]) => html("div", {}, html("dt", {}, name), html("dd", {}, count(size))))),
    histogram(bins),
    coverage(bins, total),
  );
}

export async function showOverview() {
  const { kinds, credits, confident } = await get("overview");
  threshold = confident;
  const cards = Object.entries(kinds).flatMap(([kind, figures]) => (figures.total ? card(kind, figures) : []));
  byId("overview").replaceChildren(...cards, html("p", { class: "faint" }, credits.join(" ")));
}
