// The tasks before a person, in order, and where they are among them.
//
// An item has its `card`, the `text` in the box, what was `said` if it has been answered, `why` it
// is shown again, and the text that was `queried`, which a second Enter keeps.

import { DITTO } from "./page.js";

const REMEMBERED = 30;

export class Line {
  items = [];
  current = null;
  #answered = [];

  find(id) {
    return this.items.find(({ card }) => card.id === id);
  }

  add(card, state = {}) {
    const item = { card, text: null, said: null, why: "", queried: null, done: false, ...state };
    this.items.push(item);
    return item;
  }

  /** In the order in which they will be shown: what came back, what follows, what was passed by. */
  get waiting() {
    const here = this.items.indexOf(this.current);
    const others = [...this.items.slice(here + 1), ...this.items.slice(0, Math.max(here, 0))];
    const open = others.filter((item) => !item.done);
    return [...open.filter((item) => item.cameBack), ...open.filter((item) => !item.cameBack)];
  }

  get lastAnswered() {
    return this.#answered.at(-1);
  }

  /** The answer that undo would reopen. */
  get undoable() {
    const here = this.#answered.indexOf(this.current);
    return this.#answered.slice(0, here < 0 ? undefined : here).findLast((item) => item.done);
  }

  finish(item, said) {
    Object.assign(item, { said, text: null, why: "", queried: null, done: true, cameBack: false });
    if (!this.#answered.includes(item)) this.#answered = [...this.#answered, item].slice(-REMEMBERED);
    if (item === this.current) this.current = this.waiting[0] ?? null;
    const page = this.current?.card.page.id;
    this.items = this.items.filter((each) => !each.done || this.#answered.includes(each) || each.card.page.id === page);
  }

  remove(item) {
    if (item === this.current) this.current = this.waiting[0] ?? null;
    this.items = this.items.filter((each) => each !== item);
    this.#answered = this.#answered.filter((each) => each !== item);
  }

  /** What a ditto would repeat, in the light of this person's own answers. */
  sourceOf(card) {
    const { source } = card;
    const above = source && this.items.find((item) => item.card.field === source.field && item.said !== null);
    if (!above) return source;
    return above.said === "" || above.said === DITTO ? this.sourceOf(above.card) : { ...source, text: above.said };
  }
}
