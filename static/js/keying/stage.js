// The scan, with the field outlined.

import { $, svgElement } from "../dom.js";
import { around, place } from "../editor/boxes.js";
import { Viewer } from "../editor/viewer.js";
import { root } from "./page.js";
import { Pictures, viewBox } from "./pictures.js";
import { preferences } from "./storage.js";

const ZOOMS = [1, 1.6, 2.5];
const CONTRASTS = ["plain", "faint", "dark", "negative"];
const TALLEST_ROW = 110; // on the screen, until someone zooms
const TALLEST_LINE = 0.2; // of its width; a whole act is taller, and fills the stage
const PAN_STEP = 100;
const BEYOND_THE_ROWS = 0.15;
const narrow = matchMedia("(max-width: 40rem)");
const after = (list, value) => list[(list.indexOf(value) + 1) % list.length];
const outlineOf = ({ x, y, w, h }) => `M${x} ${y}h${w}v${h}h${-w}z`;

export class Stage {
  card = null;
  loaded = false;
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
    for (const name of ["wheel", "pointerdown"]) $("#stage").addEventListener(name, () => this.#roam());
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
    this.#setWhole(false);
  }

  loadAhead(cards) {
    this.#ahead = cards;
    this.#paint();
  }

  /** What is indexed already, or keyed. */
  tint(boxes) {
    $("#done").setAttribute("d", boxes.map(outlineOf).join(""));
  }

  zoom() {
    if (this.#surveying) this.#pageZoom = after([...ZOOMS, 4], this.#pageZoom);
    else preferences.set("zoom", (this.#zoom = after(ZOOMS, this.#zoom)));
    this.#aim();
  }

  contrast() {
    root.dataset.contrast = after(CONTRASTS, root.dataset.contrast);
    preferences.set("contrast", root.dataset.contrast);
    return root.dataset.contrast;
  }

  toggleWhole() {
    this.#setWhole(!this.#whole);
  }

  closeWhole() {
    const open = this.#whole;
    if (open) this.#setWhole(false);
    return open;
  }

  pan(across, down) {
    this.#roam();
    const { x, y, scale } = this.#viewer;
    this.#look(x + (across * PAN_STEP) / scale, y + (down * PAN_STEP) / scale, scale);
  }

  get #surveying() {
    return this.#whole || !this.card?.frame;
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
    this.loaded = this.#pictures.show(...pictures);
    $("#stage").setAttribute("aria-busy", !this.loaded);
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
    const { frame } = this.card;
    const view = this.#view();
    const oneLine = frame && frame.row.h < frame.row.w * TALLEST_LINE;
    const fitting = Math.min(width / view.w, height / view.h, oneLine ? TALLEST_ROW / frame.row.h : Infinity);
    const zoom = this.#surveying ? this.#pageZoom : this.#zoom;
    root.classList.toggle("zoomed", zoom > 1);
    const { x, y, w, h } = (zoom > 1 && frame?.outline) || view;
    const half = (room, size) => (frame ? size : Math.min(size, room / (fitting * zoom))) / 2; // rows start top left
    this.#look(x + half(width, w), y + half(height, h), fitting * zoom);
  }

  /** To count rows: the page's whole width, and well beyond the rows that are known. */
  #view() {
    const { frame, page, rows } = this.card;
    if (frame && !this.#whole) return narrow.matches ? frame.close_up : frame.context;
    if (this.#whole || !rows.length) return page.scan.box;
    const known = around(rows);
    const y = Math.max(0, known.y - known.h * BEYOND_THE_ROWS);
    const bottom = Math.min(page.scan.box.h, known.y + known.h * (1 + BEYOND_THE_ROWS));
    return { ...page.scan.box, y, h: bottom - y };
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
