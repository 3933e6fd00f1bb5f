// Keeps the scan's boxes, the cells and the status line pointing at one another.

import { element, svgElement } from "../dom.js";
import { boxOf, place } from "./boxes.js";

const layer = document.querySelector("#boxes");
const status = document.querySelector("#status");
const alternatives = document.querySelector("#alternatives");
let currentId = null;

export const cells = () => [...document.querySelectorAll("[role=tabpanel]:not([hidden]) td input")];
export const current = () => cells().find((input) => input.id === currentId);
export const recordOf = (input) => input?.closest("[data-remove]");

export function select(input) {
  currentId = input.id;
  markCurrent();
}

/** Boxes are updated in place, so that a click on one survives the save that it sets off. */
export function redraw() {
  const rects = new Set(
    cells().filter(isPlaced).map((input) => {
      const rect = rectFor(`box-${input.id}`, input);
      rect.dataset.cell = input.id;
      const classes = `${input.parentElement.className} ${input.className}`;
      if (rect.getAttribute("class") !== classes) rect.setAttribute("class", classes);
      return rect;
    }),
  );
  for (const rect of [...layer.children]) if (!rects.has(rect)) rect.remove();
  markCurrent();
}

/** A field that an act leaves unsaid has the whole act's box, which would hide the others. */
function isPlaced(input) {
  return !document.querySelector("#who") || input.dataset.box !== input.closest("tbody").dataset.box;
}

function markCurrent() {
  const chosen = current();
  const row = recordOf(chosen);
  mark("current", chosen?.id);
  if (row) rectFor("box-row", row).setAttribute("class", "row");
  else document.getElementById("box-row")?.remove();
  for (const button of document.querySelectorAll("[data-needs-row]")) button.disabled = !row;
  document.querySelector("#rebox-field").disabled = !chosen?.dataset.rebox;
  document.querySelector("#show-field-history").disabled = !chosen?.dataset.history;
  if (chosen) describe(chosen);
}

export const point = (id) => mark("pointed", id);

/** Give a class to one cell and its box, and to no others. */
function mark(name, id) {
  for (const each of document.querySelectorAll(`main .${name}`)) each.classList.remove(name);
  for (const each of [id, `box-${id}`]) document.getElementById(each)?.classList.add(name);
}

function rectFor(id, boxed) {
  const rect = document.getElementById(id) ?? layer.appendChild(svgElement("rect"));
  if (rect.dataset.box === boxed.dataset.box) return rect; // a census page has hundreds
  rect.id = id;
  rect.dataset.box = boxed.dataset.box;
  return place(rect, boxOf(boxed));
}

function describe(input) {
  const warning = input.parentElement.querySelector(".warning")?.textContent; // a narrow cell cuts it short
  status.textContent = input.parentElement.dataset.problem ?? [input.dataset.status, warning].filter(Boolean).join(" · ");
  const others = input.dataset.alternatives.split("|").filter((text) => text && text !== input.value);
  const offered = input.dataset.choices?.split("|") ?? others.slice(0, 3);
  alternatives.replaceChildren(...offered.map((text) => element("button", {}, text)));
}
