// Carries the outbox to the server in order, and fetches more tasks. It tries until it gets through.

import { request } from "../server.js";
import { root, taskUrl } from "./page.js";
import { Shelf } from "./storage.js";

const PATIENCE_MS = 35_000; // longer than the database waits for a lock
const AFTER_THE_FRAME_MS = 60; // the next field is painted first
const LONGEST_PAUSE_MS = 10_000;
const TRIES_AT_AN_ERROR = 3;
const REFUSED = [400, 404, 500];

class Failure extends Error {
  constructor(status) {
    super(`status ${status}`);
    this.status = status;
  }
}

async function send(url, values) {
  const body = new URLSearchParams({ ...values, user: root.dataset.user });
  const { ok, status, reply } = await request(url, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!ok || !reply) throw new Failure(status); // a network's own sign-in page answers 200 too
  return reply;
}

export class Courier {
  outbox = new Shelf(`${root.dataset.collection}-outbox`);
  #busy = false;
  #wantsHand = false;
  #failures = 0;
  #retry;

  /** `desk` says what to ask for, and hears what comes back. */
  constructor(desk) {
    this.desk = desk;
    addEventListener("online", () => this.#run());
    addEventListener("focus", () => this.#run());
  }

  post(kind, card, values = {}) {
    const after = parseInt(this.outbox.values().at(-1)?.key ?? "0");
    const key = `${Math.max(Date.now(), after + 1)}-${Math.random().toString(36).slice(2)}`;
    this.outbox.set(key, { key, kind, card, values });
    setTimeout(() => this.#run(), AFTER_THE_FRAME_MS);
  }

  /** Whether an answer to the task, or its skipping, is still on its way. */
  carries(id) {
    return this.outbox.values().some(({ kind, card }) => card.id === id && kind !== "note");
  }

  fetchHand() {
    this.#wantsHand = true;
    this.#run();
  }

  async #run() {
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#retry);
    try {
      while (this.#wantsHand || this.outbox.values().length) await this.#step();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.desk.connection(error.status);
      this.#retry = setTimeout(() => this.#run(), Math.min(500 * 2 ** this.#failures++, LONGEST_PAUSE_MS));
    } finally {
      this.#busy = false;
    }
  }

  async #step() {
    const [parcel] = this.outbox.values();
    if (parcel) await this.#deliver(parcel);
    if (this.#wantsHand || this.desk.runsLow) await this.#deal();
    this.#failures = 0;
    this.desk.connection(null);
  }

  async #deliver(parcel) {
    const reply = await send(taskUrl(parcel.kind, parcel.card), parcel.values).catch(async (failure) => {
      if (!REFUSED.includes(failure.status) || this.#failures < TRIES_AT_AN_ERROR - 1) throw failure;
      await this.#deal(); // if this gets through, the parcel is at fault, and must not hold up the rest
      return { outcome: "refused" };
    });
    if (!this.outbox.get(parcel.key)) return; // another tab has had the reply
    this.outbox.remove(parcel.key);
    this.desk.hear(parcel, reply);
  }

  async #deal() {
    const asked = this.desk.wants(this.outbox.values().length);
    this.#wantsHand = false;
    try {
      this.desk.take(await send(root.dataset.hand, asked), asked);
    } catch (error) {
      this.#wantsHand = true;
      throw error;
    }
  }
}
