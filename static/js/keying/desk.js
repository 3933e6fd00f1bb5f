// A person's work: what they hold, what they type, and what the server makes of it.

import { Courier } from "./courier.js";
import { Line } from "./line.js";
import { root, spoken, words } from "./page.js";
import { preferences, Shelf } from "./storage.js";

const RENEW_EVERY_MS = 60_000;
const COUNT_EVERY_MS = 30_000;
const LOOK_AGAIN_MS = { soon: 3000, idle: 20_000 };

export class Desk {
  line = new Line();
  unit = preferences.get("unit") ?? "field";
  tally = null;
  trouble = null; // the status of the request that is failing
  finished = false;
  lapsed = false;
  #drafts = new Shelf(`${root.dataset.collection}-draft`);
  #courier = new Courier(this);
  #afresh = false;
  #renewedAt = 0;
  #countedAt = 0;
  #timer;

  /** `screen` is told to `draw` after each change, and to `announce` news. */
  start(screen) {
    this.screen = screen;
    for (const { card, ...state } of this.#drafts.values()) this.line.add(card, state);
    this.#courier.outbox.onAddedElsewhere((parcel) => this.#doneElsewhere(parcel));
    this.#courier.fetchHand();
    this.#changed();
  }

  get unsent() {
    return this.#courier.outbox.values().length;
  }

  type(text) {
    this.line.current.text = text;
    this.#keep(this.line.current);
  }

  /** Any key or touch keeps the tasks in hand. */
  stir() {
    if (Date.now() - this.#renewedAt < RENEW_EVERY_MS) return;
    this.#renewedAt = Date.now();
    this.#courier.fetchHand();
  }

  answer(text) {
    const item = this.line.current;
    const insists = item.queried === text;
    if (text === "" && item.card.question.if_blank && item.card.way === "blind" && !insists) {
      Object.assign(item, { why: `${item.card.question.if_blank} ${words("blank-again")}`, queried: text });
      return this.#changed();
    }
    const offered = item.card.options.some((option) => option.text === text && (option.people || !text));
    const correction = item.said === null ? {} : { corrects: true, earlier: item.said };
    this.#drafts.remove(item.card.id);
    this.#courier.post("answer", item.card, { text, insists: insists || offered, ...correction });
    if (item.said === null && this.tally?.left) this.tally.left--;
    this.line.finish(item, text);
    this.#changed();
  }

  skip() {
    const item = this.line.current;
    this.#drafts.remove(item.card.id);
    if (item.said === null) {
      this.#courier.post("skip", item.card);
      this.line.remove(item);
    } else this.line.finish(item, item.said);
    this.#changed();
  }

  note(card, kind, text) {
    this.#courier.post("note", card, { kind, text });
  }

  go(item) {
    const left = this.line.current;
    if (!item || item === left) return;
    if (left?.done && left.text !== null) left.done = false; // its correction is still to be saved
    this.line.current = item;
    this.#changed();
  }

  prefer(unit) {
    this.unit = unit;
    preferences.set("unit", unit);
    this.#afresh = true;
    this.#courier.fetchHand();
    this.#changed();
  }

  // What the courier asks and tells.

  get runsLow() {
    return this.#afresh || this.line.waiting.length < root.dataset.ahead - 1;
  }

  wants(unsent) {
    const have = this.line.items.map(({ card }) => card.id).join(" ");
    const afresh = this.#afresh && !unsent;
    return { unit: this.unit, have, afresh, tally: Date.now() - this.#countedAt > COUNT_EVERY_MS };
  }

  take({ held, cards, tally }, asked) {
    const { line } = this;
    for (const card of cards) if (!line.find(card.id) && !this.#courier.carries(card.id)) line.add(card);
    for (const item of line.items) if (!item.done && item.said === null) this.#checkHeld(item, held);
    if (asked.afresh || !this.tally) line.items.sort((a, b) => held.indexOf(a.card.id) - held.indexOf(b.card.id));
    if (asked.afresh && asked.unit === this.unit) this.#afresh = false;
    if (tally) [this.tally, this.#countedAt] = [tally, Date.now()];
    this.finished = !held.length;
    this.lapsed = false;
    this.#renewedAt = Date.now();
    this.#watch();
    this.#changed();
  }

  hear({ kind, card, values }, { outcome, text }) {
    const typed = spoken(values.text);
    if (kind === "note") this.screen.announce(outcome ? words("note-refused", values.text) : words("noted"), !outcome);
    if (kind !== "answer") return;
    if (outcome === "late") this.screen.announce(words("late", typed));
    if (outcome === "right") this.screen.announce(words("right"), true);
    if (outcome === "wrong") this.screen.announce(words("wrong", `“${spoken(text)}”`), false, card);
    if (["late", "right", "wrong"].includes(outcome)) this.#close(card);
    const said = values.earlier ?? null;
    const back = {
      queried: { why: `${text} ${words("enter-again")}`, queried: values.text, said },
      look_again: { why: words("look-again"), queried: values.text, said: values.text },
      answered: { why: words("answered", spoken(text)), said: text },
      refused: { why: words("refused"), said },
    }[outcome];
    if (back && !this.#courier.carries(card.id)) this.#bringBack(card, { text: values.text, ...back });
    this.#changed();
  }

  connection(status) {
    this.trouble = status;
    this.#changed();
  }

  #checkHeld(item, held) {
    const lost = words("lost");
    if (held.includes(item.card.id)) item.why = item.why === lost ? "" : item.why;
    else if (item.text) item.why = lost;
    else if (!item.cameBack) {
      if (item === this.line.current && !this.#afresh) this.screen.announce(words("moved-on"));
      this.#drafts.remove(item.card.id);
      this.line.remove(item);
    }
  }

  /** It is shown after the present field, so that nobody's typing lands in the wrong one. */
  #bringBack(card, state) {
    const item = this.line.find(card.id) ?? this.line.add(card);
    const text = item.text ?? state.text;
    this.#keep(Object.assign(item, state, { text, done: false, cameBack: true }));
  }

  #close(card) {
    const item = this.line.find(card.id);
    this.#drafts.remove(card.id);
    if (item) this.line.remove(item);
  }

  #doneElsewhere({ kind, card, values }) {
    const item = this.line.find(card.id);
    if (!item || kind === "note") return;
    if (!item.text) this.line.remove(item);
    else if (kind === "answer") this.#bringBack(card, { why: words("answered", spoken(values.text)), said: values.text });
    this.#watch();
    this.#changed();
  }

  #keep(item) {
    if (item.text || item.cameBack) this.#drafts.set(item.card.id, { ...item, done: false });
    else this.#drafts.remove(item.card.id);
  }

  /** With nothing in hand, look for more. Otherwise say when the lease has run out. */
  #watch() {
    clearTimeout(this.#timer);
    const lapse = () => {
      this.lapsed = true;
      this.#changed();
    };
    const look = () => (document.hidden ? this.#watch() : this.#courier.fetchHand());
    const pause = this.finished && !this.tally.reading ? LOOK_AGAIN_MS.idle : LOOK_AGAIN_MS.soon;
    const inHand = !this.finished && (this.line.current || this.line.waiting.length);
    this.#timer = inHand ? setTimeout(lapse, root.dataset.leaseSeconds * 1000) : setTimeout(look, pause);
  }

  #changed() {
    this.line.current ??= this.line.waiting[0] ?? null;
    this.screen.draw();
  }
}
