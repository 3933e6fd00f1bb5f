// Every key presses a button, so that touch and the keyboard can do the same things.

import { $, onClick } from "../dom.js";
import { ARROWS } from "../editor/viewer.js";
import { accentOnSemicolon } from "./accents.js";
import { findExamples } from "./examples.js";
import { openNote } from "./notes.js";
import { optionFor } from "./options.js";
import { box, root, words, write } from "./page.js";
import { companions } from "./sheet.js";
import { stepThrough } from "./spelling.js";
import { dismissNews, say } from "./status.js";
import { preferences } from "./storage.js";

export function connect(desk, screen) {
  connectBox(desk, screen);
  connectButtons(desk, screen);
  document.addEventListener("keydown", (event) => {
    if (event.isComposing || event.target.closest("dialog, select")) return;
    const action = anywhere(event, desk, screen) ?? (event.target === box && inTheBox(event, desk, screen));
    if (!action) return;
    event.preventDefault();
    action();
  });
  for (const name of ["keydown", "input", "pointerdown"]) document.addEventListener(name, () => desk.stir());
}

function connectBox(desk, screen) {
  box.addEventListener("beforeinput", (event) => desk.line.current || event.preventDefault());
  box.addEventListener("input", (event) => {
    if (!desk.line.current) return;
    accentOnSemicolon(event);
    desk.type(box.value);
    screen.typed();
  });
  box.form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = box.value.trim();
    const seen = desk.line.current && (screen.stage.loaded || desk.line.current.text !== null);
    // A second Enter must not pass for "blank", nor confirm a field that has not been shown.
    if (seen && (text || screen.proposed === "")) desk.answer(text);
  });
}

function connectButtons(desk, screen) {
  const { stage } = screen;
  for (const each of root.querySelectorAll("button[data-text]")) {
    each.addEventListener("click", () => desk.line.current && desk.answer(each.dataset.text));
  }
  onClick("#entry .primary", ({ detail: clicks }) => {
    if (clicks === 1 && !box.value.trim() && screen.proposed !== "") say("#why", words("nothing-typed"));
  });
  onClick("#skip", () => desk.line.current && desk.skip());
  onClick("#undo", () => desk.go(desk.line.undoable));
  onClick("#zoom", () => stage.zoom());
  onClick("#contrast", () => screen.announce(words(stage.contrast()), true));
  onClick("#fit", () => stage.toggleWhole());
  onClick("#open-note", () => openNote(desk));
  onClick("#open-help", () => $("#help").showModal());
  remembered("#show-palette", "#palette");
  remembered("#show-examples", "#examples", () => findExamples(desk.line.current?.card));
  for (const choice of root.querySelectorAll("[name=unit]")) {
    choice.checked = choice.value === desk.unit;
    choice.addEventListener("change", () => desk.prefer(choice.value));
  }
  keepFocus();
}

function remembered(toggle, panel, then) {
  const show = (open) => {
    $(panel).hidden = !open;
    $(toggle).ariaPressed = open;
  };
  show(!root.dataset.practice && Boolean(preferences.get(panel)));
  onClick(toggle, () => {
    preferences.set(panel, $(panel).hidden);
    show($(panel).hidden);
    then?.();
  });
}

/** The box never loses the focus to a press, so a phone's keyboard stays up. */
function keepFocus() {
  const pressable = "button, label, li, svg, #news";
  root.addEventListener("mousedown", (event) => {
    if (event.target.closest(pressable) && !event.target.closest("dialog")) event.preventDefault();
  });
  root.addEventListener("click", ({ target, detail }) => {
    const typing = target.closest("#entry, #sheet, #undo") || !target.isConnected;
    if ((typing || (detail && target.closest(".units"))) && !$("dialog[open]")) setTimeout(() => box.focus());
  });
  // After a press in a dialog, Chromium gives the box back its focus but not its caret.
  for (const dialog of root.querySelectorAll("dialog")) dialog.addEventListener("close", () => (box.blur(), box.focus()));
}

function pressing(key) {
  const buttons = [...root.querySelectorAll(`button[aria-keyshortcuts="${CSS.escape(key)}"]`)];
  const shown = buttons.find((each) => each.offsetParent);
  return shown && (() => shown.click());
}

function anywhere(event, desk, screen) {
  const { key, ctrlKey, metaKey, altKey } = event;
  const command = metaKey || (ctrlKey && !altKey); // AltGr, which makes signs, comes as Ctrl and Alt
  const untouched = !box.value || desk.line.current?.text === null;
  if (command) return key === "z" && untouched ? (pressing("Control+Z") ?? (() => {})) : undefined;
  if (key === "Escape") return () => screen.stage.closeWhole() || dismissNews() || (write(""), box.focus());
  if (key === "PageUp" || key === "PageDown") return () => desk.go(beside(desk, key === "PageUp" ? -1 : 1));
  const stray = key.length === 1 && event.target !== box; // speech input would set these off
  return stray || key.startsWith("Arrow") ? undefined : pressing(key);
}

function beside(desk, step) {
  const items = companions(desk);
  return items[items.indexOf(desk.line.current) + step];
}

function inTheBox({ key, repeat, shiftKey, altKey, ctrlKey, metaKey }, desk, screen) {
  const card = desk.line.current?.card;
  if (!card || altKey || ctrlKey || metaKey) return null;
  const down = ARROWS[key]?.[1];
  if (key in ARROWS && shiftKey) return (down || !box.value) && (() => screen.stage.pan(...ARROWS[key]));
  const option = !box.value && optionFor(card, key);
  if (repeat && (key === "Enter" || option || (!box.value && key in ARROWS))) return () => {};
  if (option) return () => desk.answer(option.text);
  const selected = box.selectionStart === 0 && box.selectionEnd === box.value.length;
  if (down && box.value && !selected) return () => stepThrough(down);
  return key in ARROWS && (!box.value || (down && !repeat)) && pressing(key);
}
