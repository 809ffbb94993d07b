// One item with its candidates, and the evidence for the chosen one.

import { byId, example, html, meter } from "./common.js";

const MOST_SIGNALS = 8;

function candidateRow(candidate, isChosen, click) {
  const origin = candidate.is_new === 0 && "in the dictionary";
  return html(
    "li",
    { class: candidate.status, "aria-current": isChosen ? "true" : null, click },
    meter(candidate.confidence, candidate.status),
    html("b", { class: "name" }, candidate.relation ? candidate.en : candidate.name),
    html("span", { class: "faint" }, [candidate.relation, origin, candidate.category].filter(Boolean).join(" · ")),
    html("span", { class: "status" }, candidate.status),
  );
}

function signals(evidence) {
  const strongest = Object.entries(evidence)
    .filter(([, strength]) => typeof strength === "number" && Math.abs(strength) >= 0.005)
    .sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]))
    .slice(0, MOST_SIGNALS);
  const chips = strongest.map(([name, strength]) => html("span", { class: "chip" }, `${name} ${strength.toFixed(2)}`));
  return html("p", {}, chips);
}

export function showDetail(item, at, pick) {
  if (!item) return byId("detail").replaceChildren(html("p", { class: "faint" }, "Nothing in this list."));
  const chosen = item.candidates[at];
  const words = item.kind === "term" && chosen ? [item.ja, chosen.en] : [];
  const senses = item.kind === "term" && html("a", { href: `#words/${encodeURIComponent(item.ja)}` }, "senses");
  const rows = item.candidates.map((each, place) => candidateRow(each, place === at, () => pick(place)));
  byId("detail").replaceChildren(
    html("h2", {}, html("span", { lang: "ja" }, item.name), html("small", {}, item.about), senses),
    rows.length ? html("ol", { id: "candidates" }, rows) : html("p", {}, "No candidate. Press c to name one."),
    ...(chosen ? [signals(chosen.evidence), ...chosen.examples.map((each) => example(each, ...words))] : []),
  );
}
