// Other writing in this hand, chosen by the letters being typed.

import { $, element } from "../dom.js";
import { Lookup } from "./lookup.js";
import { box, taskUrl, words } from "./page.js";

const strip = $("#examples");
const lookup = new Lookup(draw);

export function findExamples(card) {
  if (strip.hidden || !card?.field) return lookup.cancel();
  lookup.ask(`${taskUrl("examples", card)}?${new URLSearchParams({ typed: box.value })}`);
}

export function clearExamples() {
  strip.replaceChildren();
}

function draw(examples) {
  const figure = ({ text, picture }) =>
    element("figure", {}, element("img", { src: picture.url, alt: "" }), element("figcaption", {}, text));
  strip.replaceChildren(...(examples.length ? examples.map(figure) : [element("p", {}, words("no-examples"))]));
}
