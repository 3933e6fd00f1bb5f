// The form beside the scan: the template's settings, its columns and its boxes.

import { drawBox } from "../editor/drawing.js";
import { idsFor } from "./conversion.js";
import { addEdge, fieldsInUse, isTall, isTicks, linesIn, listed, newField, removeEdge, retype } from "./draft.js";
import { addKind, addTagged, showKind, showTags, takeProse } from "./prose.js";

const form = document.querySelector("#design");
const FOR_COLUMNS = ["carries_down", "sorted", "printed"];
const NAMED_BY_TYPE = ["surname", "given_names", "full_name", "place", "date", "age"];
const PARTNERS = { surname: "given_names", given_names: "surname" };
const words = form.dataset;
const copyOf = (name) => document.querySelector(`#${name}-part`).content.firstElementChild.cloneNode(true);

export const nameFor = {
  column: (index) => `${words.column} ${index + 1}`,
  type: (type) => copyOf("field").querySelector(`option[value="${type}"]`).textContent,
};

function takeUp(input) {
  input.focus();
  input.select();
}

export class Panel {
  #opened = new Set();

  constructor(draft, viewer, reserved) {
    Object.assign(this, { draft, viewer, reserved });
    draft.addEventListener("change", ({ detail }) => detail.typing || this.draw());
    draft.addEventListener("select", ({ detail }) => this.#mark(detail.edit));
    form.addEventListener("input", ({ target }) => this.#input(target));
    form.addEventListener("click", ({ target }) => target.dataset.do && this.#do(target));
    form.addEventListener("focusin", ({ target }) => {
      const name = target.closest("li")?.id;
      if (name && name !== draft.selected) draft.select(name);
    });
    form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !event.target.matches("input")) return;
      event.preventDefault();
      const inputs = [...form.querySelectorAll("li input[required]")].filter((input) => input.offsetParent);
      inputs.find((input) => event.target.compareDocumentPosition(input) & Node.DOCUMENT_POSITION_FOLLOWING)?.select();
    });
    form.addEventListener("invalid", ({ target }) => target.closest("li")?.classList.add("open"), true);
    this.draw();
  }

  draw() {
    const { state } = this.draft;
    const focused = form.contains(document.activeElement) && document.activeElement.id;
    this.ids = idsFor(state, this.reserved);
    form.className = `${state.kind}${state.ruled ? " ruled" : ""}${isTall(state) ? " tall" : ""}`;
    for (const input of form.querySelectorAll("[data-setting]")) {
      input.value = state[input.dataset.setting] || (input.matches("select:not(#event)") ? "false" : "");
    }
    form.querySelector("#row_height").value = state.row_height ?? 1;
    form.querySelector("#lines").disabled = !state.ruled || state.kind !== "table";
    const columns = state.kind === "table" ? state.columns : [];
    form.querySelector("#columns").replaceChildren(...columns.map((column, index) => this.#column(column, index)));
    const [spots, tagged, kinds] = state.kind === "prose" ? [[], state.tagged, state.kinds] : [state.spots, [], []];
    form.querySelector("#boxed").replaceChildren(...spots.map((spot, index) => this.#spot(spot, index)));
    form.querySelector("#tagged").replaceChildren(...tagged.map((key, index) => this.#tagged(key, index)));
    form.querySelector("#kinds").replaceChildren(...kinds.map((kind, index) => this.#named(showKind(copyOf("kind"), kind, state), `kind-${index}`, kind.name)));
    this.#mark(false);
    if (focused) document.getElementById(focused)?.focus();
  }

  #column(column, index) {
    const item = copyOf("column");
    item.querySelector(".number").textContent = index + 1;
    item.querySelector(".heading-text").textContent = column.on ? "" : column.heading || words.passedOver;
    item.querySelector('[name="on"]').checked = column.on;
    item.querySelector('[name="heading"]').value = column.heading;
    item.querySelector('[data-do="add-field"]').hidden = !column.on || isTicks(this.draft.state, column);
    item.querySelector('[data-do="join"]').hidden = index === this.draft.state.columns.length - 1;
    item.querySelector(".fields").append(...(column.on ? column.fields : []).map((key) => this.#field(key, column)));
    return this.#named(item, `column-${index}`, nameFor.column(index));
  }

  #spot(spot, index) {
    const item = copyOf("spot");
    item.querySelector('[name="after"]').value = (spot.after ?? []).join(" | ");
    const continues = item.querySelector('[name="continues"]');
    continues.checked = Boolean(spot.continues);
    continues.parentElement.hidden = this.draft.state.spots.find(({ field }) => field === spot.field) === spot;
    item.querySelector(".fields").append(this.#field(spot.field, null));
    return this.#named(item, `spot-${index}`, `${words.box} ${index + 1}`);
  }

  #tagged(key, index) {
    const [item, field] = [copyOf("tagged"), this.draft.state.fields[key]];
    item.querySelector(".fields").append(this.#field(key, null));
    return this.#named(showTags(item, field), `tagged-${index}`, field.label);
  }

  #named(item, name, label) {
    item.id = name;
    item.setAttribute("aria-label", label);
    item.classList.toggle("open", this.#opened.has(name));
    item.querySelector('[data-do="open"]').ariaExpanded = this.#opened.has(name);
    for (const control of item.querySelectorAll("[name], [data-do]")) {
      const part = control.closest("[data-key]");
      control.id = [name, part ? [...part.parentElement.children].indexOf(part) : "", control.name || control.dataset.do, ...(control.dataset.among ? [control.value] : [])].join("-");
    }
    return item;
  }

  #field(key, column) {
    const { state } = this.draft;
    const [part, field] = [copyOf("field"), state.fields[key]];
    const control = (name) => part.querySelector(`[name="${name}"]`);
    part.dataset.key = key;
    this.#offerTicks(control("type"), key, column);
    for (const name of ["label", "type", "instructions", "word_list", "whose", "fact", "id", "after"]) control(name).value = field[name] ?? "";
    control("on_lines").value = (field.on_lines ?? []).join(", ");
    for (const name of FOR_COLUMNS) control(name).checked = Boolean(field[name]);
    control("enabled").checked = field.enabled !== false;
    Object.assign(control("id"), { placeholder: this.ids[key], readOnly: Boolean(field.fixed) });
    Object.assign(control("choices"), { value: (field.choices ?? []).join(", "), required: field.type === "choice" });
    control("choices").parentElement.classList.toggle("more", field.type !== "choice");
    control("carries_down").parentElement.classList.toggle("more", field.type !== "surname");
    control("tick").value = column?.tick ?? "";
    if (field.type !== "ticks" || !column) control("tick").parentElement.remove();
    if (!column) for (const name of [...FOR_COLUMNS, "on_lines", "after"]) control(name).parentElement.remove();
    if (!column || column.fields.length < 2) part.querySelector('[data-do="remove-field"]').remove();
    return part;
  }

  #offerTicks(select, key, column) {
    const { state } = this.draft;
    if (column?.fields.length !== 1) {
      if (state.fields[key].type !== "ticks") select.querySelector('[value="ticks"]').remove();
      return;
    }
    for (const other of fieldsInUse(state)) {
      const { type, label } = state.fields[other];
      if (type === "ticks" && other !== key) select.add(new Option(`${words.anotherTick} ${label}`, `ticks:${other}`));
    }
  }

  #mark(edit) {
    for (const item of form.querySelectorAll("li")) item.classList.toggle("selected", item.id === this.draft.selected);
    const item = form.querySelector("li.selected");
    if (!edit || !item) return;
    takeUp(item.querySelector('[name="label"]') ?? item.querySelector("input"));
  }

  /** What a control belongs to, looked up in the state that is being changed. */
  #owners(control, state) {
    const [kind, index] = control.closest("li")?.id.split("-") ?? [];
    const key = control.closest("[data-key]")?.dataset.key;
    const [column, spot] = [kind === "column" && state.columns[index], kind === "spot" && state.spots[index]];
    return { index: Number(index), column, spot, key, field: state.fields[key] };
  }

  #input(control) {
    const typing = control.matches('input:not([type="checkbox"])');
    this.draft.change((state) => this.#take(control, state), { typing, gesture: typing && control });
    if (control.name === "label") this.#showLabel(control);
    form.classList.toggle("tall", isTall(this.draft.state));
    if (control.name === "on" && control.checked) this.#mark(true);
  }

  #take(control, state) {
    const { index, column, spot, key, field } = this.#owners(control, state);
    const { name, dataset: { setting } } = control;
    const value = control.type === "checkbox" ? control.checked : control.value;
    if (control.matches("[data-prose]")) takeProse(control, state, index);
    else if (setting === "ruled") Object.assign(state, { ruled: value === "true", lines: state.lines || 10 });
    else if (control.type === "number") state[setting] = control.validity.valid ? Number(value) : state[setting];
    else if (setting) state[setting] = value;
    else if (name === "on") {
      column.on = value;
      if (!column.fields.length) this.#fillColumn(state, index);
    } else if (name === "type" && column) {
      if (field.label === nameFor.column(index) && NAMED_BY_TYPE.includes(value)) field.label = nameFor.type(value);
      retype(state, column, key, value);
    } else if (name === "heading" || name === "tick") column[name] = value;
    else if (name === "on_lines") field.on_lines = linesIn(value);
    else if (name === "after" && spot) spot.after = listed(value, "|");
    else if (name === "continues") spot.continues = value;
    else field[name] = name === "choices" ? listed(value) : value;
  }

  #fillColumn(state, index) {
    const column = state.columns[index];
    const partner = column.fields.length === 1 && PARTNERS[state.fields[column.fields[0]].type];
    if (partner) column.fields.push(newField(state, nameFor.type(partner), partner));
    else column.fields.push(newField(state, (!column.fields.length && column.heading) || nameFor.column(index), "text"));
  }

  /** A label shows in several places, and drawing them all again would take the caret away. */
  #showLabel(control) {
    const { key } = control.closest("[data-key]").dataset;
    const ids = idsFor(this.draft.state, this.reserved);
    for (const part of form.querySelectorAll("[data-key]")) {
      const label = part.querySelector('[name="label"]');
      part.querySelector('[name="id"]').placeholder = ids[part.dataset.key];
      if (part.dataset.key === key && label !== control) label.value = control.value;
    }
    for (const option of form.querySelectorAll(`option[value="ticks:${key}"]`)) option.text = `${words.anotherTick} ${control.value}`;
  }

  #do(button) {
    const action = button.dataset.do;
    const { index, key, spot } = this.#owners(button, this.draft.state);
    const edits = {
      "add-field": (state) => this.#fillColumn(state, index),
      "remove-field": ({ columns }) => columns[index].fields.splice(columns[index].fields.indexOf(key), 1),
      split: (state) => addEdge(state, (state.edges[index] + state.edges[index + 1]) / 2),
      join: (state) => removeEdge(state, index + 1),
      "add-tagged": (state) => this.#opened.add(`tagged-${addTagged(state, words.field)}`),
      "remove-tagged": (state) => state.tagged.splice(index, 1),
      "add-kind": (state) => this.#opened.add(`kind-${addKind(state, words.kind)}`),
      "remove-kind": (state) => state.kinds.splice(index, 1),
      "remove-spot": (state) => state.spots.splice(index, 1),
    };
    if (action in edits) {
      this.draft.change(edits[action]);
      if (action === "add-field") takeUp([...form.querySelectorAll(`#column-${index} [name="label"]`)].at(-1));
    } else if (action === "draw") this.#drawSpot(spot?.field);
    else {
      const item = button.closest("li");
      button.ariaExpanded = item.classList.toggle("open");
      this.#opened[item.classList.contains("open") ? "add" : "delete"](item.id);
    }
  }

  async #drawSpot(key) {
    const { x, y, width, height } = this.viewer.svg.viewBox.baseVal;
    const box = await drawBox(this.viewer, { x: x + width * 0.42, y: y + height * 0.47, w: width * 0.16, h: height * 0.06 });
    if (!box) return;
    const count = this.draft.change((state) => {
      const field = key || newField(state, `${words.box} ${state.spots.length + 1}`, "text");
      return state.spots.push({ field, box: [box.x, box.y, box.x + box.w, box.y + box.h] });
    });
    this.draft.select(`spot-${count - 1}`, { edit: true });
  }
}
