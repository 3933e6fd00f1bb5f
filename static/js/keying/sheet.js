// The record's or the page's fields side by side, as they have been keyed so far.

import { $ } from "../dom.js";
import { button, element, spoken } from "./page.js";

const sheet = $("#sheet");
let cells = new Map();

/** The items that belong with the present one. */
export function companions({ line, unit }) {
  const card = line.current?.card;
  if (!card?.frame || unit === "field") return [];
  const together = (other) => (unit === "page" ? other.page.id === card.page.id : other.record === card.record);
  return line.items.filter((item) => item.card.frame && together(item.card));
}

export function drawSheet(items, desk) {
  if (items.length !== cells.size || !items.every((item) => cells.has(item))) build(items, desk);
  for (const [item, cell] of cells) {
    const text = item.done ? spoken(item.said) : (item.text ?? "");
    if (cell.textContent !== text) cell.textContent = text;
    cell.classList.toggle("done", item.done);
    cell.ariaCurrent = item === desk.line.current ? "true" : null;
  }
  const cell = cells.get(desk.line.current)?.parentElement;
  const middle = (offset, size, room) => offset + (size - room) / 2;
  if (!cell) return;
  sheet.scrollTo(
    middle(cell.offsetLeft, cell.offsetWidth, sheet.clientWidth),
    middle(cell.offsetTop, cell.offsetHeight * 1.5, sheet.clientHeight),
  );
}

function build(items, desk) {
  const columns = new Map();
  const rows = new Map();
  cells = new Map();
  for (const item of items.toSorted((a, b) => a.card.question.place - b.card.question.place)) {
    columns.set(item.card.question.key, item.card.question.label);
  }
  for (const item of items) {
    const { record, question } = item.card;
    const cell = button(() => desk.go(item));
    cells.set(item, Object.assign(cell, { tabIndex: -1, title: question.label }));
    rows.set(record, { ...rows.get(record), [question.key]: cell });
  }
  const head = [...columns.values()].map((label) => element("th", { scope: "col" }, label));
  const body = [...rows.values()].map((row) =>
    element("tr", {}, ...[...columns.keys()].map((key) => element("td", {}, Object.hasOwn(row, key) ? row[key] : ""))),
  );
  sheet.replaceChildren(element("table", {}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...body)));
}
