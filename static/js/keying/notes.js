// A word to the archivist about the field on the screen.

import { $ } from "../dom.js";
import { root } from "./page.js";
import { Shelf } from "./storage.js";

const dialog = $("#note");
const text = $("#note-text");
const kept = new Shelf(`${root.dataset.collection}-note`);

export function openNote(desk) {
  const card = desk.line.current?.card;
  if (!card || !desk.note) return;
  text.value = kept.get("text") ?? "";
  text.oninput = () => kept.set("text", text.value);
  dialog.querySelector("[value=box]").hidden = !card.frame;
  dialog.querySelector("form").onsubmit = (event) => {
    const kind = event.submitter.value;
    if (!kind) return;
    if (kind === "note" && !text.value.trim()) {
      event.preventDefault();
      return text.focus();
    }
    desk.note(card, kind, text.value);
    kept.remove("text");
  };
  dialog.showModal();
}
