// Letters that a keyboard lacks: a semicolon changes the letter before it, and a palette has the usual ones.

import { $, button } from "../dom.js";
import { box, write } from "./page.js";

const FAMILIES = "aàâáäãåæą cçćč dđ eéèêëęě iîïíì lł nñń oôöóòõøœő rř sßśš uùûüúů yÿý zżźž".split(" ");
const USUAL = { fr: "éèêëàâçîïôùûüœ", es: "áéíóúñü", la: "æœëï", en: "éèáäåöøüñç" };
const SIGNS = "?_½+*#=!;"; // those that are hard to reach, or are keys of this screen

/** After the last of a family comes the plain letter again. */
function nextForm(letter) {
  const small = letter.toLowerCase();
  const family = [...(FAMILIES.find((each) => each.includes(small)) ?? "")];
  const forms = small === letter ? family : family.map((each) => each.toUpperCase()).filter((each) => each.length === 1);
  return forms[(forms.indexOf(letter) + 1) % forms.length];
}

export function accentOnSemicolon({ data, isComposing }) {
  const caret = box.selectionStart;
  const form = data === ";" && !isComposing && caret > 1 && nextForm(box.value[caret - 2]);
  if (form) box.setRangeText(form, caret - 2, caret, "end");
}

export function drawPalette(language) {
  if ($("#palette").lang === language) return;
  $("#palette").lang = language;
  $("#palette").replaceChildren(...[...USUAL[language], ...SIGNS].map((letter) => button(() => insert(letter), letter)));
}

function insert(letter) {
  const { selectionStart: start, selectionEnd: end } = box;
  write(/(^|[ -])$/.test(box.value.slice(0, start)) ? letter.toUpperCase() : letter, start, end);
}
