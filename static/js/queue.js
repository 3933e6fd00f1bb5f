// The keying screen: type, Enter, next.

import { post } from "./server.js";

const RENEW_EVERY_MS = 60_000;
const form = document.querySelector("#keying");
const box = document.querySelector("#text");
const task = () => document.querySelector("#task").dataset;
const draftKey = (id) => `kinscribe-draft-${form.dataset.user}-${id}`;

let busy = false;
let shown = null;
let renewedAt = Date.now();

/** A draft outlives a reload, a lost connection and a fresh sign-in. */
function showTask() {
  const { id, text } = task();
  if (id && id !== shown) box.value = text || (sessionStorage.getItem(draftKey(id)) ?? "");
  shown = id;
  if (id) box.focus();
}

async function send(url, values = {}) {
  if (busy) return;
  busy = true;
  const { id } = task();
  try {
    await htmx.ajax("POST", url, { target: "#task", swap: "outerHTML", values });
    if (task().id !== id) sessionStorage.removeItem(draftKey(id));
  } catch {
    // site.js has put the failure on the screen, and the text is still in the box.
  } finally {
    busy = false;
  }
}

function answer(text) {
  send(task().answer, { text, queried: task().queried });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (box.value.trim()) answer(box.value); // a second Enter must not pass for "blank"
});

for (const button of form.querySelectorAll("[aria-keyshortcuts]")) {
  button.addEventListener("pointerdown", (event) => event.preventDefault()); // keep the keyboard up
  button.addEventListener("click", () =>
    "text" in button.dataset ? answer(button.dataset.text) : send(task().skip),
  );
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("#choices button")) answer(target.value);
});

box.addEventListener("keydown", (event) => {
  const held = event.repeat || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (box.value || held || event.isComposing || !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  form.querySelector(`[aria-keyshortcuts=${event.key}]`).click();
});

box.addEventListener("input", () => {
  sessionStorage.setItem(draftKey(task().id), box.value);
  if (Date.now() - renewedAt > RENEW_EVERY_MS) {
    renewedAt = Date.now();
    post(task().renew);
  }
});

document.addEventListener("htmx:afterSwap", showTask);
showTask();
