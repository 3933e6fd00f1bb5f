// Sends dropped files and folders, one request a file.

import { element } from "./dom.js";
import { csrfToken, request } from "./server.js";

const zone = document.querySelector("#upload");
const sending = document.querySelector("#sending");
const picker = zone.querySelector("input[type=file]");
const again = document.querySelector("#send-again");
const refused = document.querySelector("#refused");
const folderPicker = element("input", { type: "file", webkitdirectory: true });
const PAUSES = [1000, 4000, 15000]; // before a file is tried again
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

const waiting = [];
const unsent = [];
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
  show(0);
  const arrived = await alreadyThere();
  let failedLast = false;
  while (waiting.length) {
    const item = waiting.shift();
    const { reason, passing } = arrived.has(key(item.path, stamp(item.file))) ? {} : await sendPatiently(item);
    if (reason) refuse(item.path, reason, passing);
    else accepted += 1;
    finished += 1;
    if (passing) unsent.push(item);
    if (passing && failedLast) stop();
    failedLast = passing;
  }
  show(0);
  again.hidden = !unsent.length;
  htmx.trigger(document.body, "all-sent");
}

/** One file may be unreadable, but after two in a row the server or the network is away. */
function stop() {
  finished += waiting.length;
  unsent.push(...waiting.splice(0));
}

const stamp = (file) => `${file.size}-${file.lastModified}`;
const key = (path, stamp) => `${stamp} ${path}`;

/** If this fails, the server still knows a file that is sent twice. */
async function alreadyThere() {
  const { reply } = await request(zone.dataset.url);
  return new Set(reply?.arrived?.map((pair) => key(...pair)));
}

async function sendPatiently(item) {
  if (item.file.size > Number(zone.dataset.maxBytes)) return { reason: zone.dataset.tooLarge };
  show(0);
  let outcome = await send(item);
  for (const pause of PAUSES) {
    if (!outcome.passing) break;
    await new Promise((resolve) => setTimeout(resolve, pause));
    outcome = await send(item);
  }
  htmx.trigger(document.body, "one-sent");
  return outcome;
}

/** Resolves to the `reason` for a failure, if any, and whether its cause may be `passing`. */
function send({ file, path, inFolder = false }) {
  return new Promise((resolve) => {
    const body = new FormData();
    body.append("file", file, "scan");
    body.append("path", path);
    body.append("in_folder", inFolder);
    body.append("stamp", stamp(file));
    const xhr = new XMLHttpRequest(); // fetch cannot report an upload's progress
    xhr.open("POST", zone.dataset.url);
    xhr.responseType = "json";
    xhr.setRequestHeader("X-CSRFToken", csrfToken());
    xhr.setRequestHeader("X-Requested-With", "XMLHttpRequest");
    xhr.upload.onprogress = (event) => show(event.loaded / event.total);
    xhr.onloadend = () => {
      const reason = xhr.response?.error ?? zone.dataset.notSent;
      resolve(xhr.status === 204 ? {} : { reason, passing: ![400, 413].includes(xhr.status) });
    };
    xhr.send(body);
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

function refuse(path, reason, passing = false) {
  refused.append(element("li", { className: passing ? "passing" : "" }, `${path}: ${reason}`));
}

async function* walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
    if (file) yield { file, path: entry.fullPath.slice(1) };
    else refuse(entry.name, zone.dataset.notSent);
    return;
  }
  const reader = entry.createReader();
  const more = () => new Promise((resolve) => reader.readEntries(resolve, () => resolve(null)));
  let entries;
  while ((entries = await more())?.length) for (const inner of entries) yield* walk(inner);
  if (!entries) refuse(entry.name, zone.dataset.notSent);
}

async function dropped(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return named(transfer.files);
  const files = [];
  for (const entry of entries.filter(Boolean)) for await (const file of walk(entry)) files.push(file);
  // As on the command line, a page is named by its path inside the folder.
  const folder = entries.length === 1 ? entries[0].name.length + 1 : 0;
  return files.map(({ file, path }) => ({ file, path: path.slice(folder), inFolder: path.includes("/") }));
}

function named(files) {
  return [...files].map((file) => ({ file, path: file.name }));
}

picker.addEventListener("change", () => {
  add(named(picker.files));
  picker.value = "";
});
document.querySelector("#choose-folder").addEventListener("click", () => folderPicker.click());
folderPicker.addEventListener("change", () => {
  const inside = (file) => file.webkitRelativePath.replace(/^[^/]*\//, "");
  add([...folderPicker.files].map((file) => ({ file, path: inside(file), inFolder: true })));
  folderPicker.value = "";
});
again.addEventListener("click", () => {
  for (const item of refused.querySelectorAll(".passing")) item.remove();
  again.hidden = true;
  add(unsent.splice(0));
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
