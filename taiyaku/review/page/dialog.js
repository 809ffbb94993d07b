// The one dialog. A form in it stays open, with its text, until it has been saved.

import { html, when } from "./parts.js";
import { cut, redraw, state } from "./state.js";

const MOST_ERROR_CHARS = 300;
const form = { error: "", isSaving: false };

export function openDialog(draw) {
  Object.assign(form, { error: "", isSaving: false });
  state.dialog = draw;
  redraw();
  const dialog = document.querySelector("dialog");
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[autofocus], input[type=search]")?.focus();
}

export function closeDialog() {
  document.querySelector("dialog").close();
  state.dialog = null;
  redraw();
}

// Runs `action` for the open dialog, which shows its failure.
export async function inDialog(action) {
  state.waiting++;
  form.error = "";
  try {
    const work = action();
    redraw();
    await work;
    form.error = "";
  } catch (error) {
    form.error = cut(error.message, MOST_ERROR_CHARS);
  }
  state.waiting--;
  redraw();
}

// With `save`, it has a button of that label, which calls `submit` and closes it unless that fails.
export function dialogForm(title, content, { save, submit } = {}) {
  const own = state.dialog;
  function send(event) {
    event.preventDefault();
    if (!submit || form.isSaving) return;
    form.isSaving = true;
    inDialog(async () => {
      await submit().finally(() => (form.isSaving = false));
      if (state.dialog === own) closeDialog();
    });
  }
  const typed = () => {
    form.error = "";
    redraw();
  };
  return html`<form @submit=${send} @input=${typed}>
    <h2 id="dialog-title">${title}</h2>
    ${content}
    <p class="error" role="alert">${form.error}</p>
    <div class="buttons">
      <button type="button" id="cancel" @click=${closeDialog}>${save ? "Cancel" : "Close"}</button>
      ${when(save, () => html`<button id="save" class="primary">${form.isSaving ? "Working…" : save}</button>`)}
    </div>
  </form>`;
}

export const dialogView = () =>
  html`<dialog aria-labelledby="dialog-title" @cancel=${closeDialog}>${state.dialog?.()}</dialog>`;
