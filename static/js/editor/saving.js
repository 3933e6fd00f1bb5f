// Saves cells one at a time. A cell's defaultValue is what the server holds.

import { inTurn, post, reportStatus } from "../server.js";

const texts = document.querySelector("#status").dataset;

export const isChanged = (input) => input.value !== input.defaultValue;

/** With `confirmed`, unchanged text is saved too, and a conflict is overruled. */
export function save(id, confirmed) {
  return inTurn(async () => {
    const input = document.getElementById(id);
    if (!input) return;
    const due = confirmed
      ? isChanged(input) || !input.hasAttribute("data-confirmed")
      : isChanged(input) && !input.dataset.conflict;
    if (!due) return;
    const text = input.value;
    const reply = await post(input.dataset.url, { text, seen: input.dataset.seen });
    if (reply) take(reply, input, text);
    else flag(input, texts.unsaved);
    document.dispatchEvent(new Event("cells-changed"));
  });
}

function take({ late, cells }, saved, sentText) {
  for (const cell of cells) {
    const input = document.getElementById(`${cell.kind}-${cell.pk}`);
    // A cell being typed in keeps its old `seen`, so that a clash with it is still noticed.
    if (!input || (input !== saved && isChanged(input))) continue;
    const typed = input === saved && (late || input.value !== sentText) ? input.value : cell.text;
    show(input, cell, typed);
    if (input === saved && late) {
      input.dataset.conflict = "yes";
      flag(input, texts.conflict.replace("{text}", () => cell.text));
      reportStatus(409, input.parentElement.dataset.problem);
    }
  }
}

function show(input, cell, typed) {
  if (input.defaultValue !== cell.text) input.defaultValue = cell.text;
  if (input.value !== typed) input.value = typed;
  Object.assign(input.dataset, { seen: cell.seen ?? "", status: cell.status });
  input.toggleAttribute("data-confirmed", cell.confirmed);
  unflag(input);
  input.parentElement.className = cell.tint;
  input.nextElementSibling.textContent = cell.note;
  input.nextElementSibling.classList.toggle("warning", cell.warning);
}

export function revert(input) {
  input.value = input.defaultValue;
  unflag(input);
  document.dispatchEvent(new Event("cells-changed"));
}

function flag(input, problem) {
  input.setAttribute("aria-invalid", "true");
  input.parentElement.dataset.problem = problem;
}

function unflag(input) {
  input.removeAttribute("aria-invalid");
  delete input.dataset.conflict;
  delete input.parentElement.dataset.problem;
}
