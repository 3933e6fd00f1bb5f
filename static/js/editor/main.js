// The page editor: wires the scan, the cells and the keyboard together.

import { $ } from "../dom.js";
import { around, boxOf, clamp } from "./boxes.js";
import { enableFieldHistory } from "./history.js";
import { enableRowTools } from "./rows.js";
import { isChanged, revert, save } from "./saving.js";
import { cells, current, point, redraw, select } from "./selection.js";
import { enableTagging } from "./tagging.js";
import { Viewer } from "./viewer.js";

const LEAST_ROW_HEIGHT = 32; // on the screen, in pixels
const viewer = new Viewer($("#scan"));
const tabs = [...document.querySelectorAll("[role=tab]")];

function onCell(type, handler) {
  $(".panel").addEventListener(type, (event) => {
    if (event.target.matches("td input")) handler(event.target, event);
  });
}

/** As much of the cell's row as leaves the writing large enough to read. */
function surroundings(input) {
  const box = boxOf(input);
  const inRow = input.closest("tr[data-box]");
  const row = inRow ? around([boxOf(inRow), box]) : { ...box, x: box.x - 5 * box.h, w: box.w + 10 * box.h };
  const w = clamp((viewer.svg.clientWidth / LEAST_ROW_HEIGHT) * row.h, box.w, row.w);
  return { ...row, w, x: clamp(box.x + (box.w - w) / 2, row.x, row.x + row.w - w) };
}

/** The cell in the same column, one row up or down. */
function aboveOrBelow(input, step) {
  const rows = [...new Set(cells().map((cell) => cell.closest("tr")))];
  const inputs = (row) => [...(row?.querySelectorAll("input") ?? [])];
  const next = inputs(rows[rows.indexOf(input.closest("tr")) + step]);
  return next[inputs(input.closest("tr")).indexOf(input)] ?? next.at(-1);
}

/** Tab would choose every cell on the way, so the tools could never act on this one. */
function leaveForTools(input) {
  input.closest("[role=tabpanel]").querySelector(".actions button:enabled")?.focus();
}

$("#records .actions").addEventListener("keydown", ({ key }) => key === "Escape" && current()?.focus());
onCell("focusin", (input) => {
  select(input);
  viewer.reveal(boxOf(input), surroundings(input));
});
onCell("focusout", (input) => save(input.id, false));
onCell("pointerover", (input) => point(input.id));
onCell("pointerout", () => point(null));
onCell("keydown", (input, event) => {
  if (event.isComposing) return;
  const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") (isChanged(input) || input.ariaInvalid ? revert : leaveForTools)(input);
  if (!step) return;
  event.preventDefault();
  if (event.key === "Enter" && event.repeat) return; // a held key must not confirm a whole page
  if (event.key === "Enter") save(input.id, true);
  const all = cells();
  const next = event.key === "Enter" ? all[all.indexOf(input) + 1] : aboveOrBelow(input, step);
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
enableFieldHistory();
if ($("#who")) enableTagging(viewer);
$(".panel").inert = false;
if (cells().length) viewer.openOn(around(cells().map(boxOf))); // many scans are mostly margin
redraw();
document.getElementById(location.hash.slice(1))?.focus();
