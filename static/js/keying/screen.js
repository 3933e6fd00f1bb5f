// Draws the desk's present field.

import { $, element } from "../dom.js";
import { drawPalette } from "./accents.js";
import { clearExamples, findExamples } from "./examples.js";
import { drawOptions, isDecision } from "./options.js";
import { box, DITTO, root, spoken, UNREADABLE, words, write } from "./page.js";
import { companions, drawSheet } from "./sheet.js";
import { suggest } from "./spelling.js";
import { Stage } from "./stage.js";
import { announce, drawStatus, say } from "./status.js";

const LOADED_AHEAD = 5;
const NOTHING_ASKED = $("#asked").textContent;
const NAMES = ["surname", "given_names", "full_name", "place"];
// Rows' boxes touch, and would hide an entry that was squeezed in between two.
const stripe = ({ x, y, w, h }) => ({ x, y: y + h * 0.4, w, h: h * 0.28 });

export class Screen {
  stage = new Stage((marks) => write(String(marks)));
  announce = announce;
  #shown;
  #sources = new Map();

  constructor(desk) {
    this.desk = desk;
  }

  /** What the box starts with: one's own answer, or the reading that is to be confirmed. */
  get proposed() {
    const item = this.desk.line.current;
    return item?.said ?? (item?.card.way === "sighted" ? item.card.options[0]?.text : null) ?? null;
  }

  draw() {
    const { desk } = this;
    const item = desk.line.current;
    const together = companions(desk);
    root.dataset.unit = desk.unit;
    drawStatus(desk);
    if (item !== this.#shown) this.#ask(item);
    this.#explain(item);
    this.#drawSource(item && desk.line.sourceOf(item.card));
    drawSheet(together, desk);
    const keyed = together.filter((each) => each.done && each !== item).map(({ card }) => card.frame.outline);
    this.stage.tint([...(item?.card.rows ?? []).map(stripe), ...keyed]);
    this.stage.show(item?.card ?? null, desk.unit === "page");
    this.#loadAhead(desk.line.waiting.slice(0, LOADED_AHEAD).map(({ card }) => card));
  }

  typed() {
    const { card } = this.desk.line.current;
    suggest(card);
    findExamples(card);
    drawSheet(companions(this.desk), this.desk);
  }

  #ask(item) {
    this.#shown = item;
    const { card } = item ?? {};
    Object.assign(root.dataset, { id: card?.id ?? "", way: card?.way ?? "", type: card?.question.type ?? "" });
    say("#asked", card?.question.label ?? NOTHING_ASKED);
    say("#where", card?.page.name ?? "");
    $("#ditto").hidden = card?.question.takes_ditto === false;
    drawOptions(card, (text) => this.desk.answer(text));
    box.value = "";
    suggest(null);
    clearExamples();
    if (!card) return;
    drawPalette(card.page.language);
    box.inputMode = card.frame ? "text" : "numeric";
    box.autocapitalize = NAMES.includes(card.question.type) ? "words" : "off";
    box.value = item.text ?? this.proposed ?? "";
    box.placeholder = this.proposed === "" ? spoken("") : isDecision(card) ? words("another") : "";
    if (item.text === null || item.cameBack) box.select();
    findExamples(card);
  }

  #explain(item) {
    const way = item && (item.done ? "changing" : item.card.way);
    const marked = [DITTO, UNREADABLE, ""].includes(this.proposed);
    say("#way", !item || way === "blind" ? "" : words(way) + (marked ? `: ${spoken(this.proposed)}` : ""));
    say("#instructions", item?.card.question.instructions ?? "");
    say("#why", item?.why ?? "");
  }

  #drawSource(source) {
    $("#source").hidden = !source;
    if (!source) return;
    const image = this.#sourcePicture(source);
    if (!image.isConnected) $("#source img").replaceWith(image);
    say("#source strong", source.text);
  }

  #sourcePicture({ picture: { url } }) {
    if (!this.#sources.has(url)) {
      const onerror = () => this.#sources.delete(url);
      this.#sources.set(url, element("img", { src: url, alt: words("source"), onerror }));
    }
    for (const old of [...this.#sources.keys()].slice(0, -4 * LOADED_AHEAD)) this.#sources.delete(old);
    return this.#sources.get(url);
  }

  #loadAhead(cards) {
    this.stage.loadAhead(cards);
    for (const { source } of cards) if (source) this.#sourcePicture(source);
  }
}
