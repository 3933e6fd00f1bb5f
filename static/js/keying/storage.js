// What outlives the tab. Each thing has a key of its own, so two tabs never undo each other's writes.

import { root } from "./page.js";

export class Shelf {
  #unstored = new Map(); // where the browser refuses storage, things last as long as the tab

  constructor(name) {
    this.prefix = `kinscribe-${root.dataset.user}-${name}-`;
  }

  get(key) {
    try {
      return this.#unstored.get(key) ?? JSON.parse(localStorage.getItem(this.prefix + key));
    } catch {
      return null;
    }
  }

  set(key, value) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      this.#unstored.delete(key);
    } catch {
      this.#unstored.set(key, value);
    }
  }

  remove(key) {
    this.#unstored.delete(key);
    if (this.#stored().includes(key)) localStorage.removeItem(this.prefix + key);
  }

  /** In the order of their keys. */
  values() {
    const keys = new Set([...this.#stored(), ...this.#unstored.keys()]);
    return [...keys].sort().map((key) => this.get(key)).filter(Boolean);
  }

  onAddedElsewhere(handler) {
    addEventListener("storage", ({ key, oldValue, newValue }) => {
      if (key?.startsWith(this.prefix) && newValue && !oldValue) handler(JSON.parse(newValue));
    });
  }

  #stored() {
    try {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return own.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }
}

export const preferences = new Shelf("prefers");
