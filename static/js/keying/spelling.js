// Completions of what was typed. None is ever taken unless the person picks it.

import { $, element } from "../dom.js";
import { Lookup } from "./lookup.js";
import { box, root, write } from "./page.js";

const SPELT = ["surname", "given_names", "full_name", "place", "text"];
const list = $("#spellings");
const lookup = new Lookup(draw);
let typed = "";
let picking = false;

export function suggest(card) {
  if (picking) return;
  typed = box.value;
  const wanted = card?.field && SPELT.includes(card.question.type) && typed.trim().length > 1;
  lookup.cancel();
  draw([...list.children].map((option) => option.textContent).filter((text) => wanted && text.startsWith(typed)));
  if (!wanted) return;
  const query = new URLSearchParams({ field: card.question.key, typed });
  lookup.ask(`${root.dataset.spellings.replace("/0/", `/${card.page.id}/`)}?${query}`);
}

/** Moves through the completions, and from either end back to what was typed. */
export function stepThrough(step) {
  const options = [null, ...list.children];
  const here = options.indexOf(list.querySelector("[aria-selected=true]"));
  if (options.length > 1) pick(options.at((here + step) % options.length));
}

function pick(option) {
  lookup.cancel();
  for (const each of list.children) each.ariaSelected = each === option;
  box.setAttribute("aria-activedescendant", option?.id ?? "");
  picking = true;
  write(option?.textContent ?? typed);
  picking = false;
}

function draw(texts) {
  const option = (text, place) =>
    element("li", { id: `spelling-${place}`, role: "option", onclick: ({ target }) => pick(target) }, text);
  list.replaceChildren(...texts.map(option));
  box.ariaExpanded = texts.length > 0;
  box.removeAttribute("aria-activedescendant");
}
