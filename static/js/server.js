// Talking to the server, and saying so when that goes wrong.

const trouble = document.querySelector("#trouble");
let last = Promise.resolve();

/** Read at each request, since signing in again in another tab changes it. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )kinscribe_csrf=([^;]+)/)?.[1] ?? "";
}

export function reportStatus(status, detail) {
  const { offline, signedOut, failed } = trouble.dataset;
  trouble.textContent = detail ?? { 0: offline, 401: signedOut }[status] ?? failed;
}

export function clearTrouble() {
  trouble.textContent = "";
}

/** Resolves to the JSON reply, or to null once the failure is on the screen. */
export async function post(url, values = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "X-CSRFToken": csrfToken(), "X-Requested-With": "fetch" },
    body: new URLSearchParams(values),
  }).catch(() => Response.error());
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) {
    reportStatus(response.status, reply.error);
    return null;
  }
  clearTrouble();
  return reply;
}

/** For requests that must not overtake one another. */
export function inTurn(work) {
  last = last.then(work, work);
  return last;
}
