// Keeps the scan's boxes, the cells and the status line pointing at one another.

import { boxOf, place } from "./boxes.js";

const layer = document.querySelector("#boxes");
const status = document.querySelector("#status");
const alternatives = document.querySelector("#alternatives");
let currentId = null;

export const cells = () => [...document.querySelectorAll("[role=tabpanel]:not([hidden]) td input")];
export const current = () => cells().find((input) => input.id === currentId);

export function select(input) {
  currentId = input.id;
  redraw();
}

/** Boxes are updated in place, so that a click on one survives the save that it sets off. */
export function redraw() {
  const chosen = current();
  const row = chosen?.closest("tr[data-box]");
  const rects = cells().map((input) => {
    input.classList.toggle("current", input === chosen);
    const rect = rectFor(`box-${input.id}`, input);
    rect.dataset.cell = input.id;
    rect.setAttribute("class", `${input.parentElement.className} ${input.className}`);
    return rect;
  });
  if (row) {
    rects.push(rectFor("box-row", row));
    rects.at(-1).setAttribute("class", "row");
  }
  for (const rect of [...layer.children]) if (!rects.includes(rect)) rect.remove();
  for (const button of document.querySelectorAll("[data-needs-row]")) button.disabled = !row;
  if (chosen) describe(chosen);
}

export function point(id) {
  for (const element of document.querySelectorAll(".pointed")) element.classList.remove("pointed");
  for (const name of [id, `box-${id}`]) document.getElementById(name)?.classList.add("pointed");
}

function rectFor(id, element) {
  const rect = document.getElementById(id) ?? layer.appendChild(document.createElementNS(layer.namespaceURI, "rect"));
  rect.id = id;
  return place(rect, boxOf(element));
}

function describe(input) {
  status.textContent = input.parentElement.dataset.problem ?? input.dataset.status;
  const others = input.dataset.alternatives.split("|").filter((text) => text && text !== input.value);
  alternatives.replaceChildren(
    ...others.slice(0, 3).map((text) => Object.assign(document.createElement("button"), { textContent: text })),
  );
}
