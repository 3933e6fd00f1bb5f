// Sends dropped files and folders, one request a file.

import { csrfToken } from "./server.js";

const zone = document.querySelector("#upload");
const sending = document.querySelector("#sending");
const picker = zone.querySelector("input[type=file]");
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

const waiting = [];
let total = 0;
let finished = 0;
let accepted = 0;

function add(files) {
  const idle = finished === total;
  if (idle) total = finished = accepted = 0;
  waiting.push(...files.sort((a, b) => byName(a.path, b.path)));
  total += files.length;
  if (idle && total) sendAll();
}

async function sendAll() {
  while (waiting.length) {
    const { file, path } = waiting.shift();
    show(0);
    const reason = file.size > Number(zone.dataset.maxBytes) ? zone.dataset.tooLarge : await send(file, path);
    if (reason) refuse(path, reason);
    else accepted += 1;
    finished += 1;
    htmx.trigger(document.body, "one-sent");
  }
  show(0);
  htmx.trigger(document.body, "all-sent");
}

/** Resolves to the reason for a refusal, or to nothing. */
function send(file, path) {
  return new Promise((resolve) => {
    const body = new FormData();
    body.append("file", file);
    body.append("path", path);
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    request.open("POST", zone.dataset.url);
    request.responseType = "json";
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.setRequestHeader("X-Requested-With", "XMLHttpRequest");
    request.upload.onprogress = (event) => show(event.loaded / event.total);
    request.onloadend = () =>
      resolve(request.status === 204 ? "" : (request.response?.error ?? zone.dataset.notSent));
    request.send(body);
  });
}

function show(shareOfThisFile) {
  const busy = finished < total;
  const text = (busy ? zone.dataset.sending : zone.dataset.sent)
    .replace("{done}", busy ? finished + 1 : accepted)
    .replace("{total}", total);
  const [status, bar] = sending.children;
  if (status.textContent !== text) status.textContent = text;
  bar.value = (finished + shareOfThisFile) / total;
  bar.hidden = !busy;
  sending.hidden = false;
}

function refuse(path, reason) {
  const item = document.createElement("li");
  item.textContent = `${path}: ${reason}`;
  document.querySelector("#refused").append(item);
}

async function* walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
    if (file) yield { file, path: entry.fullPath.slice(1) };
    else refuse(entry.name, zone.dataset.notSent);
    return;
  }
  const reader = entry.createReader();
  const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await more(); entries.length; entries = await more()) {
    for (const inner of entries) yield* walk(inner);
  }
}

async function dropped(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return named(transfer.files);
  const files = [];
  for (const entry of entries.filter(Boolean)) for await (const file of walk(entry)) files.push(file);
  // As on the command line, a page is named by its path inside the folder.
  const folder = entries.length === 1 ? entries[0].name.length + 1 : 0;
  return files.map(({ file, path }) => ({ file, path: path.slice(folder) }));
}

function named(files) {
  return [...files].map((file) => ({ file, path: file.name }));
}

picker.addEventListener("change", () => {
  add(named(picker.files));
  picker.value = "";
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("dragging");
});
addEventListener("dragleave", () => zone.classList.remove("dragging"));
addEventListener("drop", async (event) => {
  event.preventDefault();
  zone.classList.remove("dragging");
  add(await dropped(event.dataTransfer));
});
addEventListener("beforeunload", (event) => {
  if (finished < total) event.preventDefault();
});
