// Moves and zooms the scan by changing the SVG's viewBox.

import { onClick } from "../dom.js";
import { clamp } from "./boxes.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MOST_ZOOM = 6;
const CLICK_SLACK = 5;
const PAN_SHARE = 0.4; // of the view, for one press of a button
const LEAST_FILLED = 0.7; // of the view's width, when it opens

export class Viewer {
  #pointers = new Map();
  #travelled = 0;
  #overviewScale = 0;

  constructor(svg) {
    this.svg = svg;
    this.page = { x: 0, y: 0, w: svg.viewBox.baseVal.width, h: svg.viewBox.baseVal.height };
    this.fit(this.page);
    new ResizeObserver(() => this.#draw()).observe(svg.parentElement);
    for (const button of document.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => this.zoom(Number(button.dataset.zoom)));
    }
    for (const button of document.querySelectorAll("[data-pan]")) {
      const [across, down] = ARROWS[button.dataset.pan];
      button.addEventListener("click", () => this.#pan(across * svg.clientWidth * PAN_SHARE, down * svg.clientHeight * PAN_SHARE));
    }
    onClick("#fit", () => this.fit(this.page));
    svg.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    svg.addEventListener("keydown", (event) => this.#key(event));
    svg.addEventListener("pointerdown", (event) => {
      this.#pointers.set(event.pointerId, event);
      this.#travelled = 0;
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, (event) => this.#pointers.delete(event.pointerId));
    }
  }

  get dragged() {
    return this.#travelled > CLICK_SLACK;
  }

  fit(box) {
    this.scale = this.#overviewScale = this.#scaleFor(box);
    this.#centreOn(box);
  }

  /** Show a box, or only its top if the whole would be too small to read. */
  openOn(box) {
    const w = Math.max(box.w, this.page.w / 2);
    const h = Math.min(box.h, (w / LEAST_FILLED) * (this.svg.clientHeight / this.svg.clientWidth));
    this.fit({ x: box.x + (box.w - w) / 2, y: box.y, w, h });
  }

  /** Bring a box into view, with its surroundings at reading size if an overview was showing. */
  reveal(box, surroundings = box) {
    const [w, h] = this.#size();
    const inView =
      Math.abs(box.x + box.w / 2 - this.x) <= (w - box.w) / 2 &&
      Math.abs(box.y + box.h / 2 - this.y) <= (h - box.h) / 2 - h * 0.12;
    if (this.scale <= this.#overviewScale) {
      this.scale = clamp(Math.min(this.#scaleFor(surroundings) * 0.9, 70 / surroundings.h), this.scale, MOST_ZOOM);
      this.#overviewScale = 0;
      this.#centreOn(surroundings);
    } else if (!inView) this.#centreOn(surroundings.w <= w ? surroundings : box);
  }

  zoom(factor, about = this) {
    const scale = clamp(this.scale * factor, this.#scaleFor(this.page) / 2, MOST_ZOOM);
    const kept = this.scale / scale;
    this.x = about.x + (this.x - about.x) * kept;
    this.y = about.y + (this.y - about.y) * kept;
    this.scale = scale;
    this.#draw();
  }

  pointAt({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  #scaleFor({ w, h }) {
    return 0.96 * Math.min(this.svg.clientWidth / w, this.svg.clientHeight / h);
  }

  #size() {
    return [this.svg.clientWidth / this.scale, this.svg.clientHeight / this.scale];
  }

  #centreOn({ x, y, w, h }) {
    const within = (middle, view, page) => (view < page ? clamp(middle, view * 0.45, page - view * 0.4) : page / 2);
    const [across, down] = this.#size();
    this.x = within(x + w / 2, across, this.page.w);
    this.y = within(y + h / 2, down, this.page.h);
    this.#draw();
  }

  #pan(across, down) {
    this.x += across / this.scale;
    this.y += down / this.scale;
    this.#draw();
  }

  #draw() {
    this.x = clamp(this.x, 0, this.page.w);
    this.y = clamp(this.y, 0, this.page.h);
    const [w, h] = this.#size();
    this.svg.setAttribute("viewBox", `${this.x - w / 2} ${this.y - h / 2} ${w} ${h}`);
  }

  #wheel(event) {
    event.preventDefault();
    const pinch = event.ctrlKey ? 4 : 1; // a touchpad's pinch comes as small steps with Ctrl
    this.zoom(Math.exp(clamp(-event.deltaY * pinch, -120, 120) / 500), this.pointAt(event));
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.#pan(...ARROWS[event.key].map((step) => step * 80));
    else if (event.key === "+" || event.key === "=") this.zoom(1.4);
    else if (event.key === "-") this.zoom(0.7);
    else return;
    event.preventDefault();
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== before);
    const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.#pointers.set(event.pointerId, event);
    this.#travelled += distance(event, before);
    if (other) this.zoom(distance(event, other) / (distance(before, other) || 1), this.pointAt(other));
    else this.#pan(before.clientX - event.clientX, before.clientY - event.clientY);
  }
}
