// Asks for one box on the scan, by a drag, by a click on two corners, or by keyboard.

import { clamp, place } from "./boxes.js";
import { ARROWS } from "./viewer.js";

const SMALLEST = 6;
const banner = document.querySelector("#drawing");
const draft = document.querySelector("#draft");
let cancel = null;

/** Resolves to the box, or to null if the person thinks better of it. */
export function drawBox(viewer, proposal) {
  cancel?.();
  const { svg, page } = viewer;
  const listeners = new AbortController();
  let box;
  let corner = null;
  let pressed = false;

  function show(next) {
    const x = clamp(Math.round(next.x), 0, page.w - SMALLEST);
    const y = clamp(Math.round(next.y), 0, page.h - SMALLEST);
    const size = (from, length, start, most) => clamp(Math.round(from + length) - start, SMALLEST, most - start);
    box = { x, y, w: size(next.x, next.w, x, page.w), h: size(next.y, next.h, y, page.h) };
    place(draft, box);
  }

  /** Gives the length of the box's shorter side. */
  function stretchTo(event) {
    const { x, y } = viewer.pointAt(event);
    const [w, h] = [Math.abs(x - corner.x), Math.abs(y - corner.y)];
    if (Math.max(w, h) > SMALLEST) show({ x: Math.min(x, corner.x), y: Math.min(y, corner.y), w, h });
    return Math.min(w, h);
  }

  function setDrawing(on) {
    svg.classList.toggle("drawing", on);
    banner.hidden = !on;
  }

  return new Promise((resolve) => {
    function finish(result) {
      listeners.abort();
      setDrawing(false);
      resolve(result);
    }
    // Capturing on the way down keeps these events from the viewer.
    const on = (target, type, handler) =>
      target.addEventListener(type, handler, { capture: true, signal: listeners.signal });

    on(svg, "pointerdown", (event) => {
      event.stopImmediatePropagation();
      corner ??= viewer.pointAt(event);
      pressed = true;
    });
    on(window, "pointermove", (event) => corner && stretchTo(event));
    on(window, "pointerup", (event) => {
      if (pressed && stretchTo(event) > SMALLEST) finish(box);
      pressed = false;
    });
    on(window, "keydown", (event) => {
      if (event.key === "Escape") finish(null);
      else if (event.target !== svg) return;
      else if (event.key === "Enter") finish(box);
      else if (event.key in ARROWS) {
        const [across, down] = ARROWS[event.key].map((step) => step * Math.max(1, 5 / viewer.scale));
        if (event.shiftKey) show({ ...box, w: box.w + across, h: box.h + down });
        else show({ ...box, x: box.x + across, y: box.y + down });
      } else return;
      event.preventDefault();
      event.stopImmediatePropagation();
    });
    on(document.querySelector("#keep-box"), "click", () => finish(box));
    on(document.querySelector("#drop-box"), "click", () => finish(null));

    cancel = () => finish(null);
    show(proposal);
    setDrawing(true);
    svg.focus();
  });
}
