export const $ = (selector) => document.querySelector(selector);
export const onClick = (selector, handler) => $(selector).addEventListener("click", handler);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement(tag) {
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

export function button(onclick, ...children) {
  return element("button", { type: "button", onclick }, ...children);
}
