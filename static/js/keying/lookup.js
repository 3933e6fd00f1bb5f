// Asking the server about what is being typed, once the typing pauses.

import { request } from "../server.js";

const PAUSE_MS = 120;

/** Only the latest question is answered. */
export class Lookup {
  #latest = null;

  constructor(show) {
    this.show = show;
  }

  ask(url) {
    this.cancel();
    const own = setTimeout(async () => {
      const { reply } = await request(url);
      if (own === this.#latest) this.show(reply?.found ?? []);
    }, PAUSE_MS);
    this.#latest = own;
  }

  cancel() {
    clearTimeout(this.#latest);
    this.#latest = null;
  }
}
