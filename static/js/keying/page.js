// What the template tells the scripts, and the elements that they all use.

import { $ } from "../dom.js";

export const root = $("#keying");
export const box = $("#text");
export const DITTO = '"';
export const UNREADABLE = "?";

/** A translated phrase, with its {text} filled in. */
export function words(name, text = "") {
  return $(`#words [data-name="${name}"]`).textContent.replace("{text}", () => text);
}

/** An answer as it is shown back to someone. */
export function spoken(text) {
  const name = new Map([["", "blank"], [DITTO, "ditto"], [UNREADABLE, "unreadable"]]).get(text);
  return name ? words(name) : text;
}

export function taskUrl(name, card) {
  return root.dataset[name].replace(root.dataset.anyTask, card.id);
}

/** Changes the box as typing would. */
export function write(text, start = 0, end = box.value.length) {
  box.setRangeText(text, start, end, "end");
  box.dispatchEvent(new Event("input"));
}
