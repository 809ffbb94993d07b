// Choosing a category from its tree or by searching, or a document by searching.

import { get } from "./api.js";
import { closeDialog, dialogForm, inDialog, openDialog } from "./dialog.js";
import { button, count, current, html, LANGUAGES, looksEnglish, OTHER, searchBox, select, stepsAbove, when } from "./parts.js";
import { filter } from "./queue.js";
import { latest, place, redraw } from "./state.js";
import { Tree } from "./tree.js";

const PAGE = 50;

export class Picker {
  text = "";
  found = null;
  searchesBoth = false; // languages, the one that is typed first
  #last = latest();

  // `kind` names the list to search. `picked` is a path or URL, and `onClick` is told when the reviewer clicks one.
  constructor(kind, lang, picked = null, onClick = () => {}) {
    Object.assign(this, { kind, lang, picked, onClick, tree: kind === "category" ? new Tree(lang, inDialog) : null });
  }

  // The tree opens at `near`.
  start(near) {
    return inDialog(async () => {
      await this.tree?.reveal(this.picked ?? near);
      redraw();
      const path = CSS.escape(this.picked ?? near ?? "");
      document.querySelector(`dialog [data-path="${path}"]`)?.scrollIntoView({ block: "center" });
    });
  }

  // An answer that comes late never changes what the reviewer has picked meanwhile.
  search(text, limit = PAGE) {
    if (text !== this.text) this.picked = null;
    this.text = text;
    return inDialog(async () => {
      const found = await this.#last(text.trim() ? this.#find(text, limit) : null);
      if (found === undefined) return;
      this.found = found;
      this.picked ??= found?.items[0]?.key ?? null;
    });
  }

  async #find(q, limit) {
    const typed = looksEnglish(q) ? "en" : "ja";
    const langs = this.searchesBoth ? [typed, OTHER[typed]] : [this.lang];
    const lists = await Promise.all(langs.map((lang) => get("items", { kind: this.kind, lang, q, limit })));
    return { items: lists.flatMap((list) => list.items), total: lists.reduce((sum, list) => sum + list.total, 0) };
  }

  #pick(key) {
    this.picked = key;
    redraw();
  }

  #keydown(event) {
    const by = !event.isComposing && { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const keys = this.found?.items.map((each) => each.key) ?? [];
    if (!by || !keys.length) return;
    event.preventDefault();
    this.#pick(keys[Math.max(0, Math.min(keys.indexOf(this.picked) + by, keys.length - 1))]);
    document.querySelector("#choices [aria-current]").scrollIntoView({ block: "nearest" });
  }

  #choices() {
    const { items, total } = this.found;
    // The choice is made as the button goes down, since the rows may change before it comes up.
    const choice = ({ key, name }) =>
      html`<li
        aria-current=${current(key === this.picked)}
        @pointerdown=${() => this.#pick(key)}
        @click=${() => this.onClick()}
      >
        <b>${name}</b> <span class="faint">${this.tree ? stepsAbove(key) : key}</span>
      </li>`;
    return html`<div class="tree">
        <ol id="choices" lang=${this.lang}>
          ${items.map(choice)}
        </ol>
      </div>
      <p id="matches" class="faint">
        ${items.length < total ? `${count(items.length)} of ` : ""}${count(total)} found
        ${when(items.length < total, () => button("", "Show more", () => this.search(this.text, items.length * 2)))}
      </p>`;
  }

  view() {
    const label = this.tree ? "Search by name, path or id" : "Search by title or URL";
    const pick = (path) => {
      this.#pick(path);
      this.onClick();
    };
    return html`<div class="picker" @keydown=${(event) => this.#keydown(event)}>
      ${searchBox("picker-search", label, this.text, (text) => text !== this.text && this.search(text))}
      ${this.found ? this.#choices() : this.tree?.view({ selected: this.picked, pick })}
    </div>`;
  }
}

export function pickField() {
  let picker;
  async function apply() {
    if (!picker.picked) throw new Error("Choose a category first.");
    closeDialog();
    await filter({ field: picker.picked });
  }
  function start(lang) {
    picker = new Picker("category", lang, null, () => inDialog(apply));
    picker.searchesBoth = true;
    picker.start(place.field);
  }
  start(place.lang);
  const content = () =>
    html`<label>Tree ${select("field-lang", LANGUAGES, picker.lang, start)}</label>${picker.view()}`;
  openDialog(() => dialogForm("Review one field", content(), { save: "Choose", submit: apply }));
}
