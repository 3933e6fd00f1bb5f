// The practice round. It stands in for the desk, and marks each answer on the spot.

import { $ } from "../dom.js";
import { Line } from "./line.js";
import { root, words } from "./page.js";
import { dismissNews } from "./status.js";

const plain = (text) => text.normalize().toLowerCase().split(/\s+/).join(" ");

export class Practice {
  line = new Line();
  unit = "field";
  trouble = null;
  #exercises = JSON.parse(root.dataset.practice);

  start(screen) {
    this.screen = screen;
    for (const { card, right, why } of this.#exercises) this.line.add(card, { right, lesson: why });
    this.go(this.line.items[0]);
  }

  get finished() {
    return !this.line.current;
  }

  type(text) {
    this.line.current.text = text;
  }

  stir() {}

  answer(text) {
    const item = this.line.current;
    if (item.right.map(plain).includes(plain(text))) {
      this.screen.announce(words("just-so"), true);
      return this.skip();
    }
    item.why = item.lesson;
    dismissNews();
    this.screen.draw();
  }

  skip() {
    this.line.remove(this.line.current);
    this.go(this.line.current);
  }

  go(item) {
    if (item) this.line.current = item;
    $("#practised").value = this.#exercises.length - this.line.items.length;
    this.screen.draw();
  }
}
