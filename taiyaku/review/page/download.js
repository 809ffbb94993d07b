// Leaving with a file.

import { get, request } from "./api.js";
import { dialogForm, openDialog } from "./dialog.js";
import { capital, counted, html, LANGUAGES, select, steps, when } from "./parts.js";
import { listQuery, shown } from "./queue.js";
import { place, redraw, say, state } from "./state.js";

const ROWS = {
  trusted: "Accepted and confident",
  accepted: "Only what was accepted",
  best: "The best candidate of every item",
  all: "All candidates",
};
const named = (names) => Object.fromEntries(names.map((name) => [name, name]));

async function download(parameters) {
  const response = await request("export", parameters);
  const name = response.headers.get("Content-Disposition").match(/"(.*)"/)[1];
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(await response.blob()),
    download: name,
  });
  link.click();
  URL.revokeObjectURL(link.href);
  say(`Downloaded ${name}`);
}

export async function openDownload() {
  const { exports, of_list, credits } = await get("exports", listQuery());
  const form = { what: of_list ?? "terms", rows: "trusted", format: "xlsx", side: "" };
  const set = (name) => (value) => {
    form[name] = value;
    redraw();
  };
  function content() {
    const { formats, rows, side, field } = exports[form.what];
    const choices = Object.fromEntries(rows.map((each) => [each, ROWS[each]]));
    if (!rows.length) choices.trusted = "All";
    if (form.what === of_list)
      choices.list = `This list: ${shown()}${place.q && ` with “${place.q}”`}, ${counted(state.counts[shown()], "item")}`;
    if (!choices[form.rows]) form.rows = "trusted";
    if (!formats.includes(form.format)) form.format = "xlsx";
    const sides = { "": "The usual", ...LANGUAGES };
    return html`<div class="fields">
        <label for="what">Export</label
        >${select("what", Object.fromEntries(Object.keys(exports).map((what) => [what, capital(what)])), form.what, set("what"))}
        <label for="rows">Rows</label>${select("rows", choices, form.rows, set("rows"))}
        ${when(side && form.rows !== "list", () => html`<label for="export-side">${side === "into" ? "Into" : "Side"}</label>${select("export-side", sides, sideOf(), set("side"))}`)}
        <label for="format">Format</label>${select("format", named(formats), form.format, set("format"))}
        <span>Field</span><span>${field && place.field ? steps(place.field) : "All"}</span>
      </div>
      ${when(credits.length, () => html`<p class="faint">Pass on this credit with the file: ${credits.join(" ")}</p>`)}`;
  }
  const sideOf = () => form.side || (form.what === of_list && exports[form.what].side === "lang" ? place.lang : "");
  const submit = () => download({ ...listQuery(), ...form, side: sideOf() });
  openDialog(() => dialogForm("Download", content(), { save: "Download", submit }));
}
