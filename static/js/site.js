// What every screen does.

import { clearTrouble, csrfToken, reportStatus } from "./server.js";

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
});
document.addEventListener("htmx:sendError", () => reportStatus(0));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type") === "application/json";
  reportStatus(xhr.status, explained ? JSON.parse(xhr.responseText).error : undefined);
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // A link that is replaced while the button is down loses its click. The next poll will do.
  const polled = detail.target.querySelector("[hx-trigger^=every]");
  if (polled && detail.target.querySelector(":is(a, button):active")) detail.shouldSwap = false;
});
document.addEventListener("htmx:afterSwap", clearTrouble);

const openMenus = () => document.querySelectorAll(".menu[open]");
for (const leaving of ["pointerdown", "focusin"]) {
  document.addEventListener(leaving, ({ target }) => openMenus().forEach((menu) => (menu.open = menu.contains(target))));
}
document.addEventListener("keydown", ({ key }) => {
  for (const menu of key === "Escape" ? openMenus() : []) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener("click", (event) => {
  event.target.closest(".menu a")?.closest(".menu").removeAttribute("open");
  const button = event.target.closest("button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.copy) {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard is missing on plain HTTP, which is what a local network has.
    if (document.execCommand("copy")) button.textContent = button.dataset.done;
  }
});
