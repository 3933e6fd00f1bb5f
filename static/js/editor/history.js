// The selected field's history, in a dialog.

import { $, onClick } from "../dom.js";
import { inTurn } from "../server.js";
import { current } from "./selection.js";

const dialog = $("#field-history");

export function enableFieldHistory() {
  // In turn, so that it holds the edit that leaving the cell has just saved.
  onClick("#show-field-history", () => inTurn(() => htmx.ajax("GET", current().dataset.history, dialog.lastElementChild)));
  dialog.addEventListener("htmx:afterSwap", () => dialog.showModal());
  dialog.addEventListener("close", () => current()?.focus());
}
