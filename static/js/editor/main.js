// The page editor: wires the scan, the cells and the keyboard together.

import { around, boxOf } from "./boxes.js";
import { enableRowTools } from "./rows.js";
import { isChanged, revert, save } from "./saving.js";
import { cells, current, point, redraw, select } from "./selection.js";
import { Viewer } from "./viewer.js";

const $ = (selector) => document.querySelector(selector);
const viewer = new Viewer($("#scan"));
const tabs = [...document.querySelectorAll("[role=tab]")];

function onCell(type, handler) {
  $(".panel").addEventListener(type, (event) => {
    if (event.target.matches("td input")) handler(event.target, event);
  });
}

onCell("focusin", (input) => {
  select(input);
  viewer.reveal(boxOf(input.closest("tr[data-box]") ?? input));
});
onCell("focusout", (input) => save(input.id, false));
onCell("pointerover", (input) => point(input.id));
onCell("pointerout", () => point(null));
onCell("keydown", (input, event) => {
  if (event.isComposing) return;
  const across = input.closest("tr").querySelectorAll("input").length;
  const step = { Enter: 1, ArrowDown: across, ArrowUp: -across }[event.key];
  if (event.key === "Escape") revert(input);
  if (!step) return;
  event.preventDefault();
  if (event.key === "Enter" && event.repeat) return; // a held key must not confirm a whole page
  if (event.key === "Enter") save(input.id, true);
  const all = cells();
  const next = all[all.indexOf(input) + step];
  next?.focus();
  next?.select();
});

$("#boxes").addEventListener("click", ({ target }) => {
  if (!viewer.dragged) document.getElementById(target.dataset.cell)?.focus();
});
$("#boxes").addEventListener("pointerover", ({ target }) => point(target.dataset.cell));
$("#boxes").addEventListener("pointerout", () => point(null));

$("#alternatives").addEventListener("click", ({ target }) => {
  const input = current();
  if (!input || !target.matches("button")) return;
  input.value = target.textContent;
  input.focus();
  save(input.id, true);
});

for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => viewer.zoom(Number(button.dataset.zoom)));
}
$("#fit").addEventListener("click", () => viewer.fit(viewer.page));
$("#tints").addEventListener("click", ({ currentTarget }) => {
  currentTarget.setAttribute("aria-pressed", !viewer.svg.classList.toggle("bare"));
});

for (const [place, tab] of tabs.entries()) {
  tab.addEventListener("click", () => {
    for (const other of tabs) {
      other.setAttribute("aria-selected", other === tab);
      document.getElementById(other.getAttribute("aria-controls")).hidden = other !== tab;
    }
    redraw();
  });
  tab.addEventListener("keydown", ({ key }) => tabs[place + { ArrowLeft: -1, ArrowRight: 1 }[key]]?.focus());
}

document.addEventListener("cells-changed", redraw);
addEventListener("beforeunload", (event) => {
  if ([...document.querySelectorAll("td input")].some(isChanged)) event.preventDefault();
});

enableRowTools(viewer);
if (cells().length > 9) viewer.fit(around(cells().map(boxOf))); // many scans are mostly margin
redraw();
document.getElementById(location.hash.slice(1))?.focus();
