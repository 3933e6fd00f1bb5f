// The designer's part for running text: fields that tags fill, and kinds of record.
//
// `tagged` lists the keys of the fields in use. Phrases are kept as typed, parted by commas.

import { listed, newField } from "./draft.js";

export function proseOf({ kind, fields, kinds = [], openings = [], closings = [], each_mention = false, tags_from = "both" }) {
  return {
    tagged: kind === "prose" ? fields.map(({ id }) => id) : [],
    kinds: kinds.map((each) => ({ ...structuredClone(each), words: (each.words ?? []).join(", ") })),
    openings: openings.join(", "), closings: closings.join(", "), each_mention, tags_from,
  };
}

export function asProse({ spots, anchors, remarks, ...template }, state, id) {
  const kinds = state.kinds.map((kind) => ({
    ...kind, name: kind.name.trim() || "–", words: listed(kind.words),
    fields: (kind.fields ?? []).filter((key) => state.tagged.includes(key)).map(id),
  }));
  const names = kinds.map(({ name }) => name);
  const namesTheKind = (field) => field.type === "choice" && !field.categories?.length;
  const fields = template.fields.map((field) => (namesTheKind(field) ? { ...field, choices: [...new Set([...(field.choices ?? []), ...names])] } : field));
  return { ...template, fields, kinds, openings: listed(state.openings), closings: listed(state.closings), each_mention: state.each_mention, tags_from: state.tags_from };
}

/** Returns its place. Every kind gets it. */
export function addTagged(state, word) {
  const key = newField(state, `${word} ${state.tagged.length + 1}`, "full_name");
  state.fields[key].categories = ["name", "surname"];
  for (const { fields } of state.kinds) if (fields?.length) fields.push(key);
  return state.tagged.push(key) - 1;
}

export function addKind(state, word) {
  return state.kinds.push({ name: `${word} ${state.kinds.length + 1}`, words: "" }) - 1;
}

export function showTags(item, owner) {
  for (const control of item.querySelectorAll("[data-prose]")) {
    const value = owner[control.name];
    if (control.type !== "checkbox") control.value = value;
    else control.checked = Boolean(control.dataset.among ? value?.includes(control.value) : value);
  }
  return item;
}

export function showKind(item, kind, state) {
  for (const key of state.tagged) {
    const label = item.querySelector(".among label").cloneNode(true);
    Object.assign(label.firstChild, { name: "fields", value: key });
    label.lastChild.textContent = state.fields[key].label;
    item.querySelector('[data-for="fields"]').append(label);
  }
  return showTags(item, kind);
}

export function takeProse(control, state, index) {
  const { name, value, checked } = control;
  const owner = control.closest("#kinds") ? state.kinds[index] : state.fields[state.tagged[index]];
  if (control.dataset.setting) state.each_mention = value === "true";
  else if (control.dataset.among) owner[name] = [...(owner[name] ?? []).filter((each) => each !== value), ...(checked ? [value] : [])];
  else owner[name] = control.type === "checkbox" ? checked : value;
}
