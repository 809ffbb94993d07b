// How far the review has come, with plots of confidence and coverage.

import { get } from "./api.js";
import { count, html, svg, when } from "./parts.js";
import { addressOf, TABS } from "./state.js";

const [WIDTH, HEIGHT, LEFT, BOTTOM] = [360, 110, 52, 22];
const x = (share) => LEFT + share * (WIDTH - LEFT - 10);
const y = (share) => 8 + (1 - share) * (HEIGHT - BOTTOM - 8);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
let overview = null;

const plot = (caption, top, marks) =>
  html`<figure>
    <figcaption>${caption}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${caption}>
      ${marks}
      <path class="axis" d="M${x(0)} ${y(1)}V${y(0)}H${x(1)}" />
      ${[0, 0.5, overview.confident].map((at) => svg`<text x=${x(at)} y=${HEIGHT - 6} text-anchor="middle">${at}</text>`)}
      <text x=${LEFT - 6} y=${y(1) + 4} text-anchor="end">${top}</text>
      <text x=${LEFT - 6} y=${y(0)} text-anchor="end">0</text>
    </svg>
  </figure>`;

function histogram(bins) {
  const most = Math.max(...bins, 1);
  const bar = (size, i) =>
    svg`<rect x=${x(i / bins.length)} y=${y(size / most)} width=${x(1 / bins.length) - x(0) - 1} height=${y(0) - y(size / most)}
      class=${i / bins.length >= overview.confident ? "confident" : "doubtful"}><title>${count(size)}</title></rect>`;
  return plot("Confidence of the undecided", count(most), bins.map(bar));
}

function coverage(bins, { all, decided }) {
  const points = bins.map((_, i) => `${x(i / bins.length)},${y((decided + sum(bins.slice(i))) / all)}`);
  return plot("Decided, or at least this confident", "100%", svg`<polyline points=${points.join(" ")}/>`);
}

function card(tab, { counts, bins }) {
  const link = (show) => addressOf(tab, { show, field: "", q: "", item: "", lang: "ja" });
  const figure = ([show, size]) =>
    html`<div>
      <dt>${show}</dt>
      <dd><a href=${link(show)}>${count(size)}</a></dd>
    </div>`;
  return html`<section class="card" id="overview-${tab}">
    <h2>${TABS[tab]}</h2>
    <dl>${Object.entries(counts).map(figure)}</dl>
    ${when(bins, () => [histogram(bins), coverage(bins, counts)])}
  </section>`;
}

export async function loadOverview() {
  overview = null;
  overview = await get("overview");
}

export function overviewView() {
  const kinds = Object.entries(overview ? { ...overview.kinds, change: { counts: overview.changes } } : {});
  return html`<main id="overview">
    ${kinds.map(([tab, own]) => when(own.counts.all, () => card(tab, own)))}
    ${when(overview, () => html`<p class="faint">The counts are of the Japanese side, in all fields. ${overview.credits.join(" ")}</p>`)}
  </main>`;
}
