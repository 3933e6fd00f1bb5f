// The scan, with the field outlined.

import { $ } from "../dom.js";
import { place } from "../editor/boxes.js";
import { Viewer } from "../editor/viewer.js";
import { root, svgElement } from "./page.js";
import { Pictures, viewBox } from "./pictures.js";
import { preferences } from "./storage.js";

const ZOOMS = [1, 1.6, 2.5];
const CONTRASTS = ["plain", "faint", "dark", "negative"];
const TALLEST_ROW = 110; // on the screen, until someone zooms
const PAN_STEP = 100;
const narrow = matchMedia("(max-width: 40rem)");
const after = (list, value) => list[(list.indexOf(value) + 1) % list.length];
const outlineOf = ({ x, y, w, h }) => `M${x} ${y}h${w}v${h}h${-w}z`;

export class Stage {
  card = null;
  #svg = $("#scan");
  #viewer = new Viewer(this.#svg);
  #pictures = new Pictures($("#pictures"), () => this.#paint());
  #zoom = preferences.get("zoom") ?? 1;
  #pageZoom = 1;
  #whole = false;
  #roaming = false;
  #ahead = [];

  constructor(onMarks) {
    root.dataset.contrast = preferences.get("contrast") ?? CONTRASTS[0];
    new ResizeObserver(() => this.#aim()).observe(this.#svg);
    for (const name of ["wheel", "pointerdown"]) this.#svg.addEventListener(name, () => this.#roam());
    this.#svg.addEventListener("click", (event) => {
      if (this.card && !this.card.frame && !this.#viewer.dragged) onMarks(this.#mark(event));
    });
  }

  show(card, downThePage) {
    if (card === this.card && downThePage === this.downThePage) return;
    Object.assign(this, { card, downThePage });
    this.#roaming = false;
    $("#marks").replaceChildren();
    if (card) {
      this.#viewer.page = card.page.scan.box;
      this.#outline(card);
    }
    this.#setWhole(Boolean(card && !card.frame));
  }

  loadAhead(cards) {
    this.#ahead = cards;
    this.#paint();
  }

  /** Tints what is indexed already, or keyed, and rings what is still to come. */
  shade(done, toCome) {
    $("#done").setAttribute("d", done.map(outlineOf).join(""));
    $("#to-come").setAttribute("d", toCome.map(outlineOf).join(""));
  }

  zoom() {
    if (this.#whole) this.#pageZoom = after([...ZOOMS, 4], this.#pageZoom);
    else preferences.set("zoom", (this.#zoom = after(ZOOMS, this.#zoom)));
    this.#aim();
  }

  contrast() {
    root.dataset.contrast = after(CONTRASTS, root.dataset.contrast);
    preferences.set("contrast", root.dataset.contrast);
    return root.dataset.contrast;
  }

  toggleWhole() {
    this.#setWhole(!this.#whole || !this.card?.frame);
  }

  closeWhole() {
    const open = this.#whole && this.card?.frame;
    if (open) this.#setWhole(false);
    return open;
  }

  pan(across, down) {
    this.#roam();
    const { x, y, scale } = this.#viewer;
    this.#look(x + (across * PAN_STEP) / scale, y + (down * PAN_STEP) / scale, scale);
  }

  #setWhole(whole) {
    [this.#whole, this.#pageZoom] = [whole, 1];
    root.classList.toggle("whole", whole);
    $("#fit").setAttribute("aria-pressed", whole);
    this.#paint();
    this.#aim();
  }

  #roam() {
    this.#roaming = true;
    this.#paint();
  }

  #paint() {
    const { card } = this;
    const all = this.#whole || this.#roaming || this.downThePage;
    const pictures = card ? [card.picture, ...(all ? [card.page.scan] : [])] : [];
    $("#stage").setAttribute("aria-busy", !this.#pictures.show(...pictures));
    for (const next of this.#ahead) this.#pictures.load(next.picture);
  }

  #outline({ frame, page }) {
    $("#veil").setAttribute("d", frame ? outlineOf(page.scan.box) + outlineOf(frame.row) : "");
    place($("#outline"), frame?.outline ?? { x: 0, y: 0, w: 0, h: 0 });
    if (frame) $("#strip").setAttribute("viewBox", viewBox(frame.context));
  }

  /** The row is always in the same place on the screen, so the eye need not look for it. */
  #aim() {
    const { clientWidth: width, clientHeight: height } = this.#svg;
    if (!this.card || !width) return;
    const { frame, page } = this.card;
    const view = this.#whole ? page.scan.box : narrow.matches ? frame.close_up : frame.context;
    const fitting = Math.min(width / view.w, height / view.h, frame ? TALLEST_ROW / frame.row.h : Infinity);
    const zoom = this.#whole ? this.#pageZoom : this.#zoom;
    const { x, y, w, h } = (zoom > 1 && frame?.outline) || view;
    const top = zoom > 1 && !frame && height / (fitting * zoom) / 2;
    this.#look(x + w / 2, top || y + h / 2, fitting * zoom);
  }

  #look(x, y, scale) {
    Object.assign(this.#viewer, { x, y, scale }).zoom(1);
  }

  /** Puts a mark on a missed row, or takes it off. Gives the number of marks. */
  #mark(event) {
    const marks = $("#marks");
    if (marks.contains(event.target)) event.target.remove();
    else {
      const { x, y } = this.#viewer.pointAt(event);
      marks.appendChild(svgElement("path")).setAttribute("d", `M${x} ${y}h.01`);
    }
    return marks.childElementCount;
  }
}
