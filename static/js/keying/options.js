// The answers that take one press: a field's allowed values, and the readings before an arbitrator.

import { $, button, element } from "../dom.js";
import { spoken, words } from "./page.js";

// Where an answer may start with a figure, the keys are letters that hardly any answer starts with.
const FIGURES = ["date", "age", "number", "rows", "text"];
const keysFor = ({ question }) => (FIGURES.includes(question.type) ? "xyzwkj" : "123456");

export const isDecision = (card) => ["arbitration", "suggestion"].includes(card?.way);

export function optionFor(card, key) {
  return isDecision(card) && key.length === 1 ? card.options[keysFor(card).indexOf(key)] : undefined;
}

export function drawOptions(card, answer) {
  const readings = isDecision(card) ? card.options : [];
  $("#readings").replaceChildren(
    ...readings.map((option, place) =>
      button(
        () => answer(option.text),
        element("kbd", {}, keysFor(card)[place] ?? ""),
        element("span", {}, element("strong", {}, ...marked(option.text, readings)), element("small", {}, readers(option))),
      ),
    ),
  );
  const choices = card?.question.choices ?? [];
  $("#choices").replaceChildren(...choices.map((choice) => button(() => answer(choice), choice)));
}

function readers({ machine, people, stands, comment }) {
  if (stands) return words("stands");
  if (comment !== null) return [words("reader"), comment].filter(Boolean).join(": ");
  const who = [machine && words("machine"), people && words(people > 1 ? "people" : "person", people)];
  return who.filter(Boolean).join(" · ");
}

/** The text, with the stretch in which the readings differ picked out. */
function marked(text, readings) {
  const others = readings.map((option) => option.text).filter((other) => spoken(other) === other);
  if (!others.includes(text) || others.length < 2) return [spoken(text)];
  const shortest = Math.min(...others.map((other) => other.length));
  const agree = (place) => others.every((other) => other.at(place) === text.at(place));
  let [start, end] = [0, 0];
  while (start < shortest && agree(start)) start++;
  while (start + end < shortest && agree(-1 - end)) end++;
  const stop = text.length - end;
  return [text.slice(0, start), element("mark", {}, text.slice(start, stop)), text.slice(stop)];
}
