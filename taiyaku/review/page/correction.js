// The forms in which a reviewer names what the model lacks.

import { decision, isReady, picking, save } from "./deciding.js";
import { dialogForm, openDialog } from "./dialog.js";
import { html, LANGUAGES, looksEnglish, OTHER, RELATIONS, select, steps, when } from "./parts.js";
import { Picker } from "./picker.js";
import { chosen, filter } from "./queue.js";
import { cut, place, state } from "./state.js";

const MOST_NAME_CHARS = 80;
const valueOf = (id) => document.getElementById(id).value.trim();
const textBox = (id, label, lang, text, isFirst) =>
  html`<label class="wide"
    >${label}<input id=${id} lang=${lang} autocomplete="off" required ?autofocus=${isFirst} value=${text}
  /></label>`;

// `proposed` is a path that the reviewer clicked in a tree.
export function correct(proposed = null) {
  if (!isReady()) return;
  const item = state.item;
  const [lang, isText] = [OTHER[item.lang], item.kind === "term" || item.kind === "sentence"];
  const accepted = item.candidates.find((each) => each.status === "accepted");
  const rival = ["rejected", "superseded"].includes(chosen()?.status) ? accepted : chosen();
  const picker = isText ? null : new Picker(item.kind === "document" ? "placement" : "category", lang, proposed);
  const form = { relation: "exact", keeps: item.kind === "term" && rival?.status === "accepted" };

  function submit() {
    const answer = isText ? valueOf("corrected") : picker.picked;
    if (!answer) return Promise.reject(new Error(isText ? "Type the translation." : "Choose one from the list."));
    const pair = { [item.lang]: item.kind === "term" ? item.name : item.key, [lang]: answer };
    const relation = item.kind === "category" ? form.relation : null;
    if (!rival || rival[lang] === answer) return save(picking(item, pair, relation), { moveOn: true });
    const beside = decision(item, rival, form.keeps ? "accepted" : "rejected", rival.relation);
    const meant = form.keeps ? [decision(item, pair, "accepted", relation)] : picking(item, pair, relation, rival);
    return save([beside, ...meant], { moveOn: true });
  }

  const keeping = (keeps, label) =>
    html`<label
      ><input
        type="radio"
        name="keeps"
        id=${keeps ? "keep" : "replace"}
        .checked=${form.keeps === keeps}
        @change=${() => (form.keeps = keeps)}
      />
      ${label}</label
    >`;
  const relations = Object.fromEntries(Object.entries(RELATIONS).map(([name, words]) => [name, `${name}: ${words}`]));
  const named = rival && `“${cut(rival.name, MOST_NAME_CHARS)}”`;
  const content = () =>
    html`${
      isText
        ? textBox("corrected", "English", "en", rival?.en ?? "", true)
        : html`${picker.view()}
            <p id="picked">
              ${picker.picked ? html`Chosen: <b lang=${lang}>${picker.tree ? steps(picker.picked) : picker.picked}</b>` : "Nothing is chosen yet."}
            </p>`
    }
    ${when(item.kind === "category", () => html`<label>Relation ${select("relation", relations, form.relation, (value) => (form.relation = value))}</label>`)}
    ${when(
      rival,
      () =>
        html`<div role="radiogroup" aria-label="The present candidate">
          ${keeping(false, `Reject ${named}`)}
          ${keeping(true, `Accept ${named} too${item.kind === "term" ? ", as a synonym" : ""}`)}
        </div>`,
    )}`;
  const wanted = isText ? "translation" : `${LANGUAGES[lang]} ${item.kind === "document" ? "document" : "category"}`;
  openDialog(() =>
    dialogForm(`The right ${wanted} for ${cut(item.name, MOST_NAME_CHARS)}`, content(), { save: "Save", submit }),
  );
  if (item.kind === "term") document.getElementById("corrected").select();
  picker?.start(chosen()?.[lang]);
}

export function addPair() {
  if (place.tab !== "term" && place.tab !== "sentence") return;
  const [kind, isEnglish] = [place.tab, looksEnglish(place.q)];
  const content = html`${textBox("new-ja", "Japanese", "ja", isEnglish ? "" : place.q, true)}
  ${textBox("new-en", "English", "en", isEnglish ? place.q : "", false)}`;
  async function submit() {
    const pair = { ja: valueOf("new-ja"), en: valueOf("new-en") };
    await save([decision({ kind }, pair, "accepted")], {
      words: `added: ${cut(pair.ja, MOST_NAME_CHARS)} → ${cut(pair.en, MOST_NAME_CHARS)}`,
    });
    filter({ q: pair.ja, show: "" });
  }
  openDialog(() => dialogForm(`Add a ${kind} pair`, content, { save: "Add", submit }));
}
