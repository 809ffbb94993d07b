// Running the stages again, with their progress.

import { get, post } from "./api.js";
import { dialogForm, inDialog, openDialog } from "./dialog.js";
import { button, html, when } from "./parts.js";
import { hooks, redraw, say } from "./state.js";

const POLL_MILLISECONDS = 1000;
const ENDINGS = { finished: "The run has finished.", stopped: "The run was stopped.", failed: "The run failed." };
let run = null;
let timer;

const isRunning = () => run?.state === "running";
const stagesLeft = () => run?.stages.filter((stage) => stage.state !== "current") ?? [];

export async function checkRun() {
  const now = await get("run");
  const hasEnded = isRunning() && now.state !== "running";
  run = now;
  clearTimeout(timer);
  if (isRunning()) timer = setTimeout(() => checkRun().catch((error) => say(error.message, true)), POLL_MILLISECONDS);
  if (hasEnded) {
    say(`${ENDINGS[run.state]} ${run.state === "failed" ? (run.lines.at(-1) ?? "") : ""}`, run.state === "failed");
    hooks.resultsChanged();
  }
  redraw();
}

function content() {
  const order = (name) => () =>
    inDialog(async () => {
      await post(name);
      if (name === "run") run.state = "running";
      await checkRun();
    });
  const stage = ({ name, state, seconds }) =>
    html`<tr>
      <th>${name}</th>
      <td>${isRunning() && name === stagesLeft()[0]?.name ? "working…" : state}</td>
      <td class="faint">${when(seconds, () => `took ${Math.ceil(seconds)} s`)}</td>
    </tr>`;
  return html`<p>
      A run learns from your decisions, and reads the sources that have changed. You can go on reviewing meanwhile.
    </p>
    <table id="stages">
      ${run.stages.map(stage)}
    </table>
    ${when(isRunning(), () => html`<progress aria-label="Stages done" max=${run.stages.length} value=${run.stages.length - stagesLeft().length}></progress>`)}
    <p id="run-state">
      ${isRunning() ? `Running for ${run.seconds} s.` : ENDINGS[run.state]}
      ${isRunning() ? button("", "Stop", order("stop")) : html`<button type="button" id="start" class="primary" @click=${order("run")}>Start</button>`}
    </p>
    ${when(run.lines.length, () => html`<pre tabindex="0">${run.lines.join("\n")}</pre>`)}`;
}

export async function openRerun() {
  await checkRun();
  openDialog(() => dialogForm("Run again", content()));
}

export const rerunLabel = () =>
  isRunning()
    ? `Running ${stagesLeft()[0]?.name ?? ""}… ${run.seconds} s`
    : stagesLeft().length
      ? "Rerun (out of date)"
      : "Rerun";
