// Adding, removing and re-boxing rows.

import { onClick } from "../dom.js";
import { inTurn, post } from "../server.js";
import { boxOf } from "./boxes.js";
import { drawBox } from "./drawing.js";
import { isChanged } from "./saving.js";
import { current, recordOf, redraw } from "./selection.js";

const grid = document.querySelector("#grid");
const undo = document.querySelector("#undo");
const currentRow = () => recordOf(current());

/** Resolves to whether it was done. */
function change(url, values, focusId) {
  return inTurn(async () => {
    const reply = await post(url, values);
    if (!reply) return false;
    const unsaved = [...grid.querySelectorAll("input")].filter(isChanged);
    grid.innerHTML = reply.grid;
    for (const input of unsaved) document.getElementById(input.id)?.replaceWith(input);
    document.querySelector("#records-tab").click();
    (document.getElementById(focusId) ?? grid.querySelector(`#record-${reply.record} input`))?.focus();
    redraw();
    return true;
  });
}

function below(row, page) {
  if (!row) return { x: page.w * 0.1, y: page.h * 0.2, w: page.w * 0.8, h: page.h / 30 };
  const box = boxOf(row);
  return { ...box, y: box.y + box.h };
}

export function enableRowTools(viewer) {
  async function drawThen(url, proposal, focusId) {
    const box = await drawBox(viewer, proposal);
    if (box) change(url, box, focusId);
    else current()?.focus();
  }
  const rebox = (element) => drawThen(element.dataset.rebox, boxOf(element), current().id);

  onClick("#add-row", ({ currentTarget }) => {
    const row = currentRow() ?? grid.querySelector("[data-remove]:last-child");
    drawThen(currentTarget.dataset.url, below(row, viewer.page));
  });
  onClick("#rebox-row", () => rebox(currentRow()));
  onClick("#rebox-field", () => rebox(current()));
  onClick("#remove-row", async () => {
    const row = currentRow();
    const neighbour = (row.nextElementSibling ?? row.previousElementSibling)?.querySelector("input");
    if (!(await change(row.dataset.remove, {}, neighbour?.id))) return;
    undo.dataset.restore = row.dataset.restore;
    undo.hidden = false;
  });
  onClick(".panel", async ({ target }) => {
    if (target.matches("button[data-restore]") && (await change(target.dataset.restore))) undo.hidden = true;
  });
}
