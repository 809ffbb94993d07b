// One language's tree, loaded a page of a level at a time.

import { get } from "./api.js";
import { current, html, nothing, SIGNS, when } from "./parts.js";
import { latest } from "./state.js";

export class Tree {
  levels = new Map(); // by parent id, null at the top: the page of its children that is shown
  #last = latest();

  // `run` runs an action, reports its failure, and draws the page.
  constructor(lang, run) {
    Object.assign(this, { lang, run });
  }

  async reveal(path) {
    const levels = await this.#last(get("levels", { lang: this.lang, path: path ?? "" }));
    if (levels) this.levels = new Map(levels.map((page) => [page.parent, page]));
  }

  #load(parent, offset) {
    this.run(async () =>
      this.levels.set(parent, await get("children", { lang: this.lang, parent: parent ?? "", offset })),
    );
  }

  #node({ id, name, path, has_children, links }, options) {
    const isOpen = this.levels.has(id);
    const toggle = () => (isOpen ? this.run(() => this.levels.delete(id)) : this.#load(id, 0));
    const [link] = links;
    const hint =
      this.lang === "ja" ? link && `${SIGNS[link.relation]} ${link.name}` : links.map((each) => each.name).join("、");
    return html`<li>
      <div
        class="node ${link?.status ?? "unmatched"}"
        data-path=${path}
        data-id=${id}
        data-link=${link?.id ?? nothing}
        data-status=${link?.status ?? nothing}
        aria-current=${current(path === options.selected)}
      >
        ${
          has_children
            ? html`<button
                type="button"
                class="fold"
                aria-expanded=${isOpen}
                aria-label="Inside ${name}"
                @click=${toggle}
              >
                ${isOpen ? "▾" : "▸"}
              </button>`
            : html`<span class="fold"></span>`
        }
        <button type="button" class="name" @click=${() => options.pick(path)}>${name}</button>
        ${when(options.hasLinks, () => html`<span class="hint">${hint || "unmatched"}</span>`)}
      </div>
      ${when(isOpen, () => this.#level(id, options))}
    </li>`;
  }

  #level(parent, options) {
    const page = this.levels.get(parent);
    const turn = (offset, label) =>
      when(
        offset !== null,
        () =>
          html`<li>
            <button type="button" class="link" @click=${() => this.#load(parent, offset)}>${label}</button>
          </li>`,
      );
    return when(
      page,
      () =>
        html`<ul>
          ${turn(page.previous, "earlier…")}${page.nodes.map((each) => this.#node(each, options))}${turn(page.next, "more…")}
        </ul>`,
    );
  }

  view(options) {
    return html`<div class="tree" lang=${this.lang} @scroll=${options.scrolled}>${this.#level(null, options)}</div>`;
  }
}
