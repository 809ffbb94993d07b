// The box in which a reviewer types the right translation, or finds the right category.

import { byId, get, html, inTurn } from "./common.js";

const dialog = byId("correction");
const input = byId("corrected");
let request = null; // { kind, done }
let choices = [];
let at = 0;
let searched = null;

function drawChoices() {
  const rows = choices.map((path, place) =>
    html("li", { "aria-current": place === at ? "true" : null, click: () => submit(place) }, path),
  );
  byId("choices").replaceChildren(...rows);
}

async function search(text) {
  if (request?.kind !== "category" || text === searched) return;
  choices = (await get("categories", { lang: "en", q: text })).map((category) => category.path);
  searched = text;
  at = Math.max(choices.indexOf(text), 0);
  drawChoices();
}

function submit(place) {
  const text = input.value.trim();
  const relation = byId("corrected-relation").value;
  if (!text) return;
  close();
  inTurn(async () => {
    await search(text);
    const { kind, done } = request;
    await (kind === "category" ? done(choices[place ?? at] ?? text, relation) : done(text));
  });
}

function close() {
  dialog.close();
  input.value = "";
  input.blur();
  byId("corrected-relation").value = "exact";
}

export function askCorrection(item, proposal, done) {
  request = { kind: item.kind, done };
  [choices, at, searched] = [[], 0, null];
  const wanted = { term: "translation", category: "English category", document: "English document's URL" };
  byId("correction-label").textContent = `The right ${wanted[item.kind]} for ${item.name}`;
  drawChoices();
  if (dialog.open && !input.value) {
    input.value = proposal ?? "";
    input.select();
  }
}

input.addEventListener("input", () => inTurn(() => dialog.open && search(input.value.trim())));
dialog.addEventListener("cancel", close);
dialog.addEventListener("submit", (event) => event.preventDefault());
dialog.addEventListener("keydown", (event) => {
  const step = event.target === input && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(step || event.key === "Enter")) return;
  event.preventDefault();
  if (!step) return submit();
  at = Math.max(0, Math.min(at + step, choices.length - 1));
  drawChoices();
});
