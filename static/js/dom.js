export const $ = (selector) => document.querySelector(selector);
export const onClick = (selector, handler) => $(selector).addEventListener("click", handler);
