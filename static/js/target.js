// The dashboard's slider. The server has worked out each of its stops.

import { $ } from "./dom.js";

const form = $("#target");

function show(slider) {
  const { value, dataset } = $("#stops").children[slider.value];
  form.elements.target_error.value = value;
  slider.setAttribute("aria-valuetext", dataset.label);
  for (const place of form.querySelectorAll("[data-shows]")) place.textContent = dataset[place.dataset.shows];
  $("#curve .mark").setAttribute("cx", dataset.x);
  $("#curve .mark").setAttribute("cy", dataset.y);
  form.querySelector("button").disabled = slider.value === slider.defaultValue;
}

form?.addEventListener("input", ({ target }) => show(target));
