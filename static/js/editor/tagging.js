// Who is who in running text: words coloured by person, on the scan too, and tagged by selecting them.

import { $, onClick, svgElement } from "../dom.js";
import { inTurn, post } from "../server.js";
import { around, boxOf, place } from "./boxes.js";
import { save } from "./saving.js";

const [text, form, layer, use] = ["#words", "#retag", "#entities", "#use-words"].map($);
const words = () => [...text.querySelectorAll("span")];
const chosen = () => [...text.querySelectorAll(".chosen")];
let [anchor, head, offer] = [0, -1, null];

function draw() {
  const rects = words().map((word, number) => {
    const rect = place(svgElement("rect"), boxOf(word));
    Object.assign(rect.dataset, { number, ...(word.dataset.person && { person: word.dataset.person }) });
    rect.classList.toggle("chosen", word.matches(".chosen"));
    return rect;
  });
  layer.replaceChildren(...rects);
  for (const key of $("#legend").querySelectorAll("[data-person]")) {
    key.hidden = !text.querySelector(`[data-person="${key.dataset.person}"]`);
  }
}

/** A selection stays within one act. */
function choose(number, extending, viewer) {
  const all = words();
  if (!all[number]) return;
  if (!extending || all[anchor].parentElement !== all[number].parentElement) anchor = number;
  head = number;
  all.forEach((word, at) => {
    const within = (at - anchor) * (at - head) <= 0;
    for (const each of [word, layer.children[at]]) each.classList.toggle("chosen", within);
  });
  const { category, person } = all[anchor].dataset;
  if (category) [form.category.value, form.person.value] = [category, person || "other"];
  [$("#tag-words").disabled, use.hidden] = [false, true];
  all[head].scrollIntoView({ block: "nearest" });
  viewer?.reveal(boxOf(all[head]), around([...all[head].parentElement.children].map(boxOf)));
}

async function tag() {
  const selection = chosen();
  const passage = selection[0].parentElement;
  const [first, last] = [selection[0], selection.at(-1)].map((word) => [...passage.children].indexOf(word));
  const seen = selection.map((word) => word.textContent).join(" ");
  const values = { first, last, text: seen, category: form.category.value, person: form.person.value };
  const reply = await inTurn(() => post(passage.dataset.url, values));
  if (!reply) return;
  show(reply.words);
  offer = reply.offer;
  use.hidden = !offer;
  if (offer) use.textContent = form.dataset.use.replace(/\{(\w+)\}/g, (_all, key) => offer[key]);
  text.focus();
}

function show(html) {
  text.innerHTML = html;
  $("#tag-words").disabled = true;
  draw();
}

function useWords() {
  const input = document.getElementById(`field-${offer.field}`);
  use.hidden = true;
  if (!input) return;
  input.value = offer.text;
  $("#records-tab").click();
  input.focus();
  save(input.id, true);
}

export function enableTagging(viewer) {
  const numberOf = (event) => words().indexOf(event.target);
  text.addEventListener("pointerdown", (event) => choose(numberOf(event), event.shiftKey, viewer));
  text.addEventListener("pointerover", (event) => event.buttons === 1 && head >= 0 && choose(numberOf(event), true));
  text.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) choose(head + step, event.shiftKey, viewer);
    else if (event.key === "Enter") form.category.focus();
  });
  layer.addEventListener("click", (event) => viewer.dragged || choose(Number(event.target.dataset.number), event.shiftKey));
  form.addEventListener("submit", (event) => (event.preventDefault(), tag()));
  onClick("#use-words", useWords);
  draw();
}
