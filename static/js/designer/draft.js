// The template being designed, and every change that can be made to it.
//
// `edges` has one more entry than `columns`. Columns and spots name fields by their keys in `fields`.

import { clamp } from "../editor/boxes.js";

const NARROWEST = 6;
const MOST_UNDONE = 200;

export class Draft extends EventTarget {
  #past = [];
  #future = [];
  #lastGesture = null;

  constructor(state, page) {
    super();
    this.state = state;
    this.page = page;
    this.selected = null; // "column-2" or "spot-0"
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Changes that name the same gesture one after another are undone together. */
  change(edit, { gesture = null, typing = false } = {}) {
    if (!gesture || gesture !== this.#lastGesture) {
      this.#past = [...this.#past.slice(-MOST_UNDONE), structuredClone(this.state)];
    }
    this.#lastGesture = gesture;
    this.#future = [];
    const result = edit(this.state);
    this.dispatchEvent(new CustomEvent("change", { detail: { typing } }));
    return result;
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  select(name, { edit = false } = {}) {
    this.selected = name;
    this.dispatchEvent(new CustomEvent("select", { detail: { edit } }));
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.state = from.pop();
    this.#lastGesture = null;
    this.dispatchEvent(new CustomEvent("change", { detail: {} }));
  }
}

export function newField(state, label, type) {
  let number = Object.keys(state.fields).length;
  while (`new_${number}` in state.fields) number++;
  state.fields[`new_${number}`] = { label, type };
  return `new_${number}`;
}

/** The keys of the fields in use, as they come on the page. */
export function fieldsInUse({ kind, columns, spots, tagged }) {
  if (kind === "prose") return tagged;
  const inColumns = kind === "table" ? columns.filter((column) => column.on).flatMap((column) => column.fields) : [];
  return [...new Set([...inColumns, ...spots.map((spot) => spot.field)])];
}

export function isTall({ kind, row_height }) {
  return kind === "table" && row_height > 1;
}

export function listed(text, separator = ",") {
  return text.split(separator).map((each) => each.trim()).filter(Boolean);
}

/** "1, 3-4" is lines 1, 3 and 4. */
export function linesIn(text) {
  const ranges = [...text.matchAll(/(\d\d?)(?:\s*[-–]\s*(\d\d?))?/g)].map(([, first, last = first]) => [Number(first), Number(last)]);
  return ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, step) => first + step));
}

export function isTicks(state, column) {
  return state.fields[column.fields[0]]?.type === "ticks";
}

export function moveEdge({ edges }, index, x, page) {
  const [least, most] = [(edges[index - 1] ?? -NARROWEST) + NARROWEST, (edges[index + 1] ?? page.w + NARROWEST) - NARROWEST];
  edges[index] = clamp(Math.round(x), least, most);
}

/** Move an outer edge, and all the others in proportion. */
export function stretch(state, index, x, page) {
  const fixed = state.edges.at(index ? 0 : -1);
  const factor = (clamp(x, 0, page.w) - fixed) / (state.edges[index] - fixed);
  const edges = state.edges.map((edge) => fixed + (edge - fixed) * factor);
  if (edges.every((edge, at) => !at || edge - edges[at - 1] >= 2)) state.edges = edges;
}

export function moveLimit(state, side, y, page) {
  const [least, most] = side === "top" ? [0, state.bottom - NARROWEST] : [state.top + NARROWEST, page.h];
  state[side] = clamp(Math.round(y), least, most);
}

/** Inside the table it splits a column, whose later fields go to the right. Outside it adds one. */
export function addEdge(state, x) {
  const { edges, columns } = state;
  if (edges.some((edge) => Math.abs(edge - x) < NARROWEST)) return;
  const index = edges.filter((edge) => edge < x).length;
  const split = index < edges.length && columns[index - 1];
  const fields = split ? split.fields.splice(1) : [];
  columns.splice(Math.min(index, columns.length), 0, { heading: "", on: split && split.on && fields.length > 0, fields });
  edges.splice(index, 0, Math.round(x));
}

/** An inner edge joins two columns and their fields. An outer one takes its column with it. */
export function removeEdge(state, index) {
  const { edges, columns } = state;
  if (columns.length < 2) return;
  const [left, right] = [columns[index - 1], columns[index]];
  edges.splice(index, 1);
  if (!left || !right) columns.splice(left ? index - 1 : 0, 1);
  else if (!left.on && right.on) columns.splice(index - 1, 1);
  else {
    if (right.on && !isTicks(state, left) && !isTicks(state, right)) left.fields.push(...right.fields);
    columns.splice(index, 1);
  }
}

export function moveSpot(spot, [left, top, right, bottom], page) {
  const box = [left, top, right, bottom].map((edge, at) => clamp(Math.round(edge), 0, at % 2 ? page.h : page.w));
  if (box[2] - box[0] >= NARROWEST && box[3] - box[1] >= NARROWEST) spot.box = box;
}

/** A tick column holds one field, which other tick columns may share. No other field is shared. */
export function retype(state, column, key, type) {
  const shared = state.columns.some((other) => other !== column && other.fields.includes(key));
  if (type.startsWith("ticks:")) column.fields = [type.slice("ticks:".length)];
  else if (shared) column.fields = [newField(state, column.tick || column.heading || state.fields[key].label, type)];
  else state.fields[key].type = type;
}
