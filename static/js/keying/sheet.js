// The record's or the page's fields side by side, as they have been keyed so far.

import { $, button, element } from "../dom.js";
import { spoken } from "./page.js";

const ROWS_SHOWN = 3;
const sheet = $("#sheet");
let cells = new Map();

/** The items that belong with the present one. */
export function companions({ line, unit }) {
  const card = line.current?.card;
  if (!card?.frame || unit === "field") return [];
  const together = (other) => (unit === "page" ? other.page.id === card.page.id : other.record === card.record);
  return line.items.filter((item) => item.card.frame && together(item.card));
}

export function drawSheet(all, desk) {
  const items = nearRows(all, desk.line.current);
  if (items.length !== cells.size || !items.every((item) => cells.has(item))) build(items, columnsOf(all), desk);
  for (const [item, cell] of cells) {
    const text = item.text ?? (item.done ? spoken(item.said) : "");
    if (cell.textContent !== text) cell.textContent = text;
    cell.classList.toggle("done", item.done);
    cell.ariaCurrent = item === desk.line.current ? "true" : null;
  }
  const cell = cells.get(desk.line.current)?.parentElement;
  if (cell) sheet.scrollLeft = cell.offsetLeft + (cell.offsetWidth - sheet.clientWidth) / 2;
}

/** The present row and its neighbours. A whole page of cells is slow to lay out at each key. */
function nearRows(items, current) {
  const records = [...new Set(items.map(({ card }) => card.record))];
  const first = Math.max(0, Math.min(records.indexOf(current?.card.record) - 1, records.length - ROWS_SHOWN));
  const shown = records.slice(first, first + ROWS_SHOWN);
  return items.filter(({ card }) => shown.includes(card.record));
}

function columnsOf(items) {
  const questions = new Map(items.map(({ card }) => [card.question.key, card.question]));
  return [...questions.values()].sort((a, b) => a.place - b.place);
}

function build(items, columns, desk) {
  cells = new Map();
  const rows = new Map();
  for (const item of items) {
    const { record, question } = item.card;
    const cell = Object.assign(button(() => desk.go(item)), { tabIndex: -1, title: question.label });
    cells.set(item, cell);
    rows.set(record, (rows.get(record) ?? new Map()).set(question.key, cell));
  }
  const head = columns.map(({ label }) => element("th", { scope: "col" }, label));
  const body = [...rows.values()].map((row) =>
    element("tr", {}, ...columns.map(({ key }) => element("td", {}, row.get(key) ?? ""))),
  );
  const parts = [element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...body)];
  sheet.replaceChildren(element("table", {}, ...parts));
}
