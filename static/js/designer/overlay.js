// The columns, rows and boxes as drawn on the scan, and moving them by pointer or keyboard.

import { $ } from "../dom.js";
import { drawBox } from "../editor/drawing.js";
import { ARROWS } from "../editor/viewer.js";
import { addEdge, isTicks, moveEdge, moveLimit, moveSpot, removeEdge, stretch } from "./draft.js";

const SNAP = 6; // screen pixels
const LETTER = 7.6;
const CORNERS = [[0, 1], [2, 1], [2, 3], [0, 3]]; // places in a box

/** As much of a label as fits, in screen pixels. Half of a column's number would mislead. */
function shortened(text, width) {
  const room = Math.floor(width / LETTER);
  if (text.length <= room) return text;
  const [first] = text.split(" ");
  if (room > 5) return `${text.slice(0, room - 2).trim()}…`;
  return first.length <= room ? first : "";
}

export class Overlay {
  #drawn = new Set();
  #touched = null; // the edge or box that last had the focus

  constructor(draft, viewer, rules) {
    Object.assign(this, { draft, viewer, rules, svg: viewer.svg });
    this.words = this.svg.dataset;
    draft.addEventListener("change", () => this.draw());
    draft.addEventListener("select", () => (this.draw(), this.#reveal()));
    new MutationObserver(() => this.scale === viewer.scale || this.draw()).observe(this.svg, { attributeFilter: ["viewBox"] });
    // These are nearer the target than the viewer's listeners, and keep events from them.
    const marks = this.svg.querySelector("#marks");
    marks.addEventListener("pointerdown", (event) => this.#grab(event));
    marks.addEventListener("keydown", (event) => this.#key(event));
    marks.addEventListener("click", (event) => this.#click(event));
    this.#offerMove(marks);
    this.svg.addEventListener("dblclick", (event) => {
      const { x } = viewer.pointAt(event);
      if (draft.state.kind !== "table" || event.target.dataset.move || x < 0 || x > draft.page.w) return;
      draft.change((state) => addEdge(state, this.#snapped(x, event)));
    });
    this.draw();
  }

  draw() {
    const { state } = this.draft;
    const stale = this.#drawn;
    this.#drawn = new Set();
    this.scale = this.viewer.scale;
    this.svg.style.setProperty("--pixel", `${1 / this.scale}px`);
    if (state.kind === "table") this.#drawTable(state);
    if (state.kind !== "prose") state.spots.forEach((spot, index) => this.#drawSpot(state, spot, index));
    for (const element of stale) if (!this.#drawn.has(element)) element.remove();
    $("#move").disabled = !this.#touched?.isConnected;
  }

  #drawTable(state) {
    const { edges, top, bottom } = state;
    const across = (y) => ({ x1: edges[0], x2: edges.at(-1), y1: y, y2: y });
    state.columns.forEach((column, index) => {
      const [x, width] = [edges[index], edges[index + 1] - edges[index]];
      const name = `column-${index}`;
      const classes = this.#classes(name, column.on ? `on hue-${index % 2}` : "off");
      this.#put("areas", "rect", name, { x, width, y: top, height: bottom - top, class: classes, "data-select": name });
      const labels = isTicks(state, column) ? [column.tick] : column.fields.map((key) => state.fields[key].label);
      const text = [index + 1, column.on ? labels.join(" + ") : ""].join(" ").trim();
      this.#label(name, shortened(text, width * this.scale), x, Math.max(top, 16 / this.scale), classes);
    });
    for (let row = 1; state.ruled && row < state.lines; row++) {
      this.#put("rows", "line", `row-${row}`, across(top + ((bottom - top) * row) / state.lines));
    }
    edges.forEach((x, index) => {
      const ends = { x1: x, x2: x, y1: top, y2: bottom };
      this.#handle(`edge-${index}`, ends, "upright", `${this.words.edge} ${index + 1}`, x);
    });
    for (const side of ["top", "bottom"]) this.#handle(side, across(state[side]), "level", this.words[side], state[side]);
  }

  #drawSpot(state, { field, box }, index) {
    const name = `spot-${index}`;
    const { label } = state.fields[field];
    const place = { x: box[0], y: box[1], width: box[2] - box[0], height: box[3] - box[1] };
    const about = { tabindex: 0, role: "button", "aria-label": `${this.words.box} ${label}`, "data-select": name, "data-move": name };
    this.#put("spots", "rect", name, { ...place, ...about, class: this.#classes(name, "spot") });
    this.#label(name, shortened(label, place.width * this.scale * 0.6), box[2] - 8 / this.scale, box[1] + 17 / this.scale, this.#classes(name, "spot"));
    if (this.draft.selected !== name) return;
    CORNERS.forEach(([x, y], corner) => {
      const grip = { cx: box[x], cy: box[y], r: 6 / this.scale, class: `corner-${corner % 2}`, "data-move": `${name}-${corner}` };
      this.#put("corners", "circle", `corner-${corner}`, grip);
    });
  }

  #handle(name, ends, direction, label, value) {
    this.#put("rules", "line", `line-${name}`, ends);
    const slider = { tabindex: 0, role: "slider", "aria-label": label, "aria-valuenow": Math.round(value) };
    const most = direction === "level" ? this.draft.page.h : this.draft.page.w;
    this.#put("handles", "line", name, { ...ends, ...slider, "aria-valuemax": most, class: direction, "data-move": name });
  }

  #label(name, text, x, y, classes) {
    this.#put("labels", "text", `label-${name}`, { x: x + 4 / this.scale, y: y - 6 / this.scale, class: classes }).textContent = text;
  }

  #classes(name, others) {
    return this.draft.selected === name ? `${others} selected` : others;
  }

  /** Elements are kept from one drawing to the next, so that they keep the focus and the pointer. */
  #put(layer, tag, name, attributes) {
    const id = `mark-${name}`;
    const element = this.svg.getElementById(id) ?? this.svg.getElementById(layer).appendChild(document.createElementNS(this.svg.namespaceURI, tag));
    for (const [key, value] of Object.entries({ id, ...attributes })) element.setAttribute(key, value);
    this.#drawn.add(element);
    return element;
  }

  #reveal() {
    const shown = this.svg.getElementById(`mark-${this.draft.selected}`)?.getBBox();
    const view = this.svg.viewBox.baseVal;
    if (!shown) return;
    const outside = (start, length) => shown[start] + shown[length] < view[start] || shown[start] > view[start] + view[length];
    if (outside("x", "width") || outside("y", "height")) {
      this.viewer.reveal({ x: shown.x, y: shown.y, w: shown.width, h: Math.min(shown.height, view.height / 3) });
    }
  }

  #snapped(x, event) {
    const near = this.rules.filter((rule) => Math.abs(rule - x) * this.scale < SNAP);
    return event.altKey ? x : (near.sort((a, b) => Math.abs(a - x) - Math.abs(b - x))[0] ?? x);
  }

  /** Returns the edit that moves the named thing by an amount from where it is now. */
  #mover(name) {
    const [kind, index, corner] = name.split("-").map((part, at) => (at ? Number(part) : part));
    const { state: before, page } = this.draft;
    if (kind === "edge") {
      const [x, outer] = [before.edges[index], index % (before.edges.length - 1) === 0];
      return (state, across, _down, event) => {
        const to = event.type === "keydown" ? x + across : this.#snapped(x + across, event);
        (outer && event.shiftKey ? stretch : moveEdge)(state, index, to, page);
      };
    }
    if (kind !== "spot") {
      const y = before[kind];
      return (state, _across, down) => moveLimit(state, kind, y + down, page);
    }
    const { box } = before.spots[index];
    return (state, across, down, event) => {
      const moving = CORNERS[corner] ?? (event.shiftKey ? CORNERS[2] : [0, 1, 2, 3]);
      moveSpot(state.spots[index], box.map((edge, at) => edge + (moving.includes(at) ? [across, down][at % 2] : 0)), page);
    };
  }

  #grab(event) {
    const { move, select } = event.target.dataset;
    this.held = false;
    if (!move || event.button) return;
    event.stopPropagation();
    if (select) this.draft.select(select);
    const [start, edit, listeners] = [this.viewer.pointAt(event), this.#mover(move), new AbortController()];
    const { signal } = listeners;
    addEventListener("pointermove", (moved) => {
      const { x, y } = this.viewer.pointAt(moved);
      this.held ||= Math.hypot(x - start.x, y - start.y) * this.scale > 2;
      if (this.held) this.draft.change((state) => edit(state, x - start.x, y - start.y, moved), { gesture: start, typing: true });
    }, { signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => listeners.abort(), { signal });
  }

  /** Moving without a drag: an edge goes to the next click, and a box is drawn afresh. */
  #offerMove(marks) {
    const button = $("#move");
    const arm = (armed) => {
      button.ariaPressed = armed;
      this.svg.classList.toggle("placing", armed);
    };
    marks.addEventListener("focusin", ({ target }) => ((this.#touched = target), (button.disabled = false)));
    button.addEventListener("click", () => (this.#touched.dataset.select ? this.#redrawSpot() : arm(button.ariaPressed !== "true")));
    addEventListener("keydown", ({ key }) => key === "Escape" && arm(false));
    this.svg.addEventListener("click", (event) => {
      if (button.ariaPressed !== "true" || this.viewer.dragged) return;
      const [from, to, edit] = [this.#touched.getBBox(), this.viewer.pointAt(event), this.#mover(this.#touched.dataset.move)];
      arm(false);
      if (this.#touched.isConnected) this.draft.change((state) => edit(state, to.x - from.x, to.y - from.y, event));
    });
  }

  async #redrawSpot() {
    const [index, { x, y, width, height }] = [this.#touched.dataset.move.split("-")[1], this.#touched.getBBox()];
    const box = await drawBox(this.viewer, { x, y, w: width, h: height });
    if (box) this.draft.change(({ spots }) => moveSpot(spots[index], [box.x, box.y, box.x + box.w, box.y + box.h], this.draft.page));
  }

  #click({ target: { dataset } }) {
    if (dataset.select && !dataset.move && !this.viewer.dragged) this.draft.select(dataset.select, { edit: true });
  }

  #key(event) {
    const { move, select } = event.target.dataset;
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    const [kind, index] = move.split("-");
    if (event.key in ARROWS) {
      const [edit, steps] = [this.#mover(move), ARROWS[event.key].map((step) => step * Math.max(1, 2 / this.scale))];
      this.draft.change((state) => edit(state, ...steps, event), { gesture: move, typing: true });
    } else if (["Delete", "Backspace"].includes(event.key) && index) {
      this.draft.change((state) => (kind === "edge" ? removeEdge(state, Number(index)) : state.spots.splice(index, 1)));
    } else if (event.key === "Enter" && select) this.draft.select(select, { edit: true });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
