// Boxes in the page's pixels, as { x, y, w, h }.

export function boxOf(element) {
  const [x, y, w, h] = element.dataset.box.split(" ").map(Number);
  return { x, y, w, h };
}

export function around(boxes) {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.w));
  const bottom = Math.max(...boxes.map((box) => box.y + box.h));
  return { x, y, w: right - x, h: bottom - y };
}

export function place(rect, { x, y, w, h }) {
  for (const [name, value] of Object.entries({ x, y, width: w, height: h })) rect.setAttribute(name, value);
  return rect;
}

export function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}
