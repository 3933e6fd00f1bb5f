// The scan's pictures, loaded before they are wanted and kept in the page, so that showing one is instant.

import { svgElement } from "../dom.js";
import { place } from "../editor/boxes.js";

const KEPT = 12;
const RETRY_MS = 2000;

export class Pictures {
  #images = new Map();

  constructor(layer, onLoad) {
    this.layer = layer;
    this.onLoad = onLoad;
  }

  load(picture) {
    const image = this.#images.get(picture.url) ?? this.#fetch(picture);
    this.#images.delete(picture.url);
    this.#images.set(picture.url, image);
    for (const [url, old] of [...this.#images].slice(0, -KEPT)) {
      old.remove();
      this.#images.delete(url);
    }
    return image;
  }

  /** Shows these and no others. Says whether any of them has arrived. */
  show(...pictures) {
    const shown = pictures.map((picture) => this.load(picture));
    for (const image of this.#images.values()) image.classList.toggle("shown", shown.includes(image));
    return shown.some((image) => image.classList.contains("loaded"));
  }

  #fetch({ url, box }) {
    const image = place(svgElement("image"), box);
    image.setAttribute("preserveAspectRatio", "none");
    image.addEventListener("load", () => {
      image.classList.add("loaded");
      image.decode?.().catch(() => {}); // only a head start: painting decodes it too
      this.onLoad();
    });
    image.addEventListener("error", () => {
      image.remove();
      this.#images.delete(url);
      setTimeout(this.onLoad, RETRY_MS);
    });
    image.setAttribute("href", url);
    return this.layer.appendChild(image);
  }
}

export function viewBox({ x, y, w, h }) {
  return `${x} ${y} ${w} ${h}`;
}

/** A field alone, from a picture that the browser has already. */
export function closeUp({ picture, frame }) {
  const [svg, image] = [svgElement("svg"), place(svgElement("image"), picture.box)];
  image.setAttribute("href", picture.url);
  svg.setAttribute("viewBox", viewBox(frame.outline));
  svg.setAttribute("aria-hidden", "true");
  svg.append(image);
  return svg;
}
