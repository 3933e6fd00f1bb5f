// Between the designer's state and a record template, as docs/templates.md describes it.

import { fieldsInUse, isTall, isTicks, newField } from "./draft.js";
import { asProse, proseOf } from "./prose.js";

const WIDE = 8; // columns; on such a sheet only those of a recognised type are indexed at first

export function fromProposal(proposal, title, nameFor) {
  const [left, top, right, bottom] = proposal.body;
  const { language, lines, ruled, row_height } = proposal;
  const state = { title, language, lines, ruled, row_height, top, bottom, edges: [left], columns: [], fields: {}, spots: [], ...proseOf({}) };
  state.kind = proposal.columns.length ? "table" : "form";
  const proposed = proposal.columns.length ? proposal.columns : [{ width: right - left, heading: "", types: [] }];
  const written = proposed.filter(({ types }) => types.length);
  const typed = written.filter(({ types }) => !["text", "number"].includes(types[0]));
  const widest = [...written].sort((a, b) => b.width - a.width).slice(0, 1);
  const indexed = proposed.length <= WIDE ? written : [...typed, ...widest];
  proposed.forEach((column, index) => {
    const { heading, types, width } = column;
    const label = (type) => (types.length > 1 ? nameFor.type(type) : heading || nameFor.column(index));
    state.edges.push(state.edges.at(-1) + width);
    state.columns.push({ heading, on: indexed.includes(column), fields: types.map((type) => newField(state, label(type), type)) });
  });
  return state;
}

/** `placed` is `origin` with its boxes on the page that is shown. */
export function fromTemplate(origin, placed, proposal) {
  const [left, top, right, bottom] = placed.body ?? proposal.body;
  const columns = placed.columns ?? [{ width: 1 }];
  const unit = (right - left) / columns.reduce((sum, column) => sum + column.width, 0);
  const edges = [left];
  for (const { width } of columns) edges.push(edges.at(-1) + width * unit);
  const state = {
    title: origin.title, kind: origin.kind, language: origin.language, event: origin.event,
    top, bottom, edges, ruled: origin.lines > 0, lines: origin.lines || proposal.lines, row_height: origin.row_height,
    columns: columns.map(({ heading = "", tick, fields = [] }) => ({ heading, tick, fields: [...fields], on: fields.length > 0 })),
    fields: Object.fromEntries(origin.fields.map((field) => [field.id, { ...field, fixed: true }])),
    spots: (placed.spots ?? []).map((spot, index) => ({ ...spot, was: { shown: spot.box, box: origin.spots[index].box } })),
  };
  return { ...state, ...proseOf(origin), origin, tableWas: tableShape(state) };
}

/** Whether the boxes are now in this page's pixels, and no longer the original's. */
export function isMoved(state) {
  return tableShape(state) !== state.tableWas || state.spots.some(({ box, was }) => `${box}` !== `${was?.shown}`);
}

/** With no `ids`, for a preview: the keys serve, and what is half filled in is let pass. */
export function toTemplate(state, ids) {
  const id = (key) => ids?.[key] ?? key;
  const kept = isMoved(state) ? null : state.origin;
  const template = {
    format: 1,
    remarks: state.origin?.remarks,
    title: state.title.trim() || "–",
    kind: state.kind, language: state.language, event: state.event || undefined, years: state.origin?.years,
    fields: inOrder(state).map((key) => finished(state.fields[key], id(key), !ids, isTall(state))),
    spots: state.spots.map(({ was, ...spot }) => ({ ...spot, field: id(spot.field), box: kept ? was.box : spot.box })),
    anchors: kept?.anchors,
  };
  if (state.kind === "prose") return asProse(template, state, id);
  template.fields = template.fields.map(({ categories, persons, kin, in_margin, many, ...field }) => field);
  if (state.kind === "form") return template;
  const body = [state.edges[0], state.top, state.edges.at(-1), state.bottom].map(Math.round);
  const columns = state.columns.map((column, index) => ({
    width: kept?.columns[index].width ?? Math.round((state.edges[index + 1] - state.edges[index]) * 10) / 10,
    heading: column.heading,
    fields: column.on ? column.fields.map(id) : [],
    tick: column.on && isTicks(state, column) ? column.tick?.trim() || `${index + 1}` : "",
  }));
  const placed = columns.flatMap((column) => column.fields);
  const agreements = state.origin?.agreements?.filter(({ when, then }) => placed.includes(when) && placed.includes(then));
  return { ...template, body: kept ? kept.body : body, lines: state.ruled ? state.lines : 0, row_height: state.row_height, columns, agreements };
}

/** By key. A saved field keeps its id whatever it is called; a new one is named after its label. */
export function idsFor(state, reserved) {
  const keys = fieldsInUse(state);
  const ids = Object.fromEntries(keys.map((key) => [key, state.fields[key].id]));
  for (const key of keys.filter((each) => !ids[each])) {
    const words = state.fields[key].label.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
    const stem = (/^[a-z]/.test(words[0] ?? "") ? words : ["field", ...words]).join("_").slice(0, 50);
    const taken = [...reserved, ...Object.values(ids)];
    ids[key] = stem;
    for (let number = 2; taken.includes(ids[key]); number++) ids[key] = `${stem}_${number}`;
  }
  return ids;
}

function tableShape({ kind, edges, top, bottom, ruled }) {
  return kind === "table" ? `${[edges, top, bottom, ruled]}` : kind;
}

/** The original's fields stay in its order, and a new one follows its neighbour on the page. */
export function inOrder(state) {
  const used = fieldsInUse(state);
  const order = (state.origin?.fields ?? []).map((field) => field.id).filter((key) => used.includes(key));
  used.forEach((key, index) => order.includes(key) || order.splice(order.indexOf(used[index - 1]) + 1, 0, key));
  return order;
}

function finished({ fixed, ...field }, id, lenient, tall) {
  if (!tall) delete field.on_lines;
  if (!lenient) return { ...field, id, label: field.label.trim() };
  return { ...field, id, label: id, enabled: true, type: field.type === "choice" && !field.choices?.length ? "text" : field.type };
}
