// The records that the draft gives on this page and two others, as the worker reads them.

import { place } from "../editor/boxes.js";
import { inTurn, post } from "../server.js";
import { inOrder, toTemplate } from "./conversion.js";
import { fieldsInUse } from "./draft.js";

const PAUSE = 350; // after a change, in milliseconds
const POLL = 200;
const [LOW, HIGH] = [0.5, 0.9];
const section = document.querySelector("#preview");
const words = section.dataset;
const panes = [...section.querySelectorAll(".pane")];
const pointed = document.querySelector("#pointed");

/** Resolves to { result, error } once the worker is done, or to null if that cannot be learnt. */
export async function outcome(url, wanted = () => true) {
  while (wanted()) {
    const reply = await post(url);
    if (!reply || reply.result || reply.error) return reply;
    await new Promise((resolve) => setTimeout(resolve, POLL));
  }
  return null;
}

/** Each draft cancels the one that reached the server before it, so they must arrive in order. */
export function askForPreview(template, turn = 0) {
  const draft = JSON.stringify(template);
  return inTurn(() => post(words.url, { draft, turn }));
}

export class Preview {
  #shown = panes.map(() => ({}));
  #asked;
  #timer;
  #turn = 0;

  constructor(draft) {
    this.draft = draft;
    draft.addEventListener("change", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#refresh(), PAUSE);
    });
    draft.addEventListener("select", () => panes.forEach((pane) => this.#follow(pane)));
    section.querySelector("#other-pages").addEventListener("click", () => (this.#turn++, this.#refresh()));
    panes[0].addEventListener("pointerover", ({ target }) => place(pointed, target.box ?? { x: 0, y: 0, w: 0, h: 0 }));
    panes[0].addEventListener("pointerleave", () => pointed.setAttribute("width", 0));
    this.#refresh();
  }

  async #refresh() {
    const { state } = this.draft;
    panes.forEach((_pane, index) => this.#draw(index));
    const used = fieldsInUse(state).filter((key) => state.kind !== "table" || !state.spots.some(({ field }) => field === key));
    section.classList.toggle("idle", !used.length);
    const template = toTemplate(state);
    const asked = JSON.stringify([template, this.#turn]);
    if (!used.length || asked === this.#asked) return;
    this.#asked = asked;
    const reply = await askForPreview(template, this.#turn);
    if (asked !== this.#asked) return;
    if (!reply) this.#asked = null;
    else panes.forEach((_pane, index) => this.#fill(index, reply.trials[index]));
  }

  async #fill(index, trial) {
    const pane = panes[index];
    pane.hidden = !trial;
    if (!trial || (trial.url === this.#shown[index].url && !this.#shown[index].error)) return;
    const shown = (this.#shown[index] = { ...this.#shown[index], url: trial.url, error: null });
    pane.querySelector("h2").textContent = `${words.page} ${trial.page}`;
    pane.ariaBusy = true;
    this.#draw(index);
    const reply = await outcome(trial.url, () => shown === this.#shown[index]);
    if (shown !== this.#shown[index]) return;
    Object.assign(shown, reply ?? { result: null, error: words.failed });
    pane.ariaBusy = false;
    this.#draw(index);
    this.#follow(pane);
  }

  #draw(index) {
    const [pane, { result, error }, { state }] = [panes[index], this.#shown[index], this.draft];
    const records = result?.records ?? [];
    const keys = inOrder(state);
    const count = `${words.records} ${records.length}`;
    pane.querySelector("p").textContent = error || (result ? (result.fits ? count : words.misfit) : "");
    pane.classList.toggle("misfit", Boolean(error) || result?.fits === false);
    const table = document.createElement("table");
    const head = table.createTHead().insertRow();
    for (const key of ["", ...keys]) {
      const cell = head.appendChild(document.createElement("th"));
      [cell.textContent, cell.dataset.key] = [state.fields[key]?.label ?? "", key];
    }
    const body = table.createTBody();
    records.forEach((record, number) => {
      const row = body.insertRow();
      row.appendChild(document.createElement("th")).textContent = `${number + 1}${record.unexplained ? " !" : ""}`;
      for (const key of keys) fillCell(row.insertCell(), record.fields[key]);
    });
    pane.querySelector(".scroll").replaceChildren(...(result?.fits ? [table] : []));
  }

  #follow(pane) {
    const [kind, index] = this.draft.selected?.split("-") ?? [];
    const { columns, spots, tagged } = this.draft.state;
    const key = { column: columns[index]?.fields[0], spot: spots[index]?.field, tagged: tagged[index] }[kind];
    pane.querySelector(`th[data-key="${key}"]`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

function fillCell(cell, read) {
  if (!read) return;
  cell.box = read.box;
  cell.textContent = read.standard || read.written;
  cell.title = read.written;
  if (cell.textContent) cell.className = read.confidence < LOW ? "low" : read.confidence < HIGH ? "middle" : "";
}
