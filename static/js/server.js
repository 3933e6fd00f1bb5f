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

/** Resolves to the status, which is 0 if there was no answer, and the JSON reply. */
export async function request(url, options = {}) {
  const headers = { "X-CSRFToken": csrfToken(), "X-Requested-With": "fetch" };
  const response = await fetch(url, { headers, ...options }).catch(() => Response.error());
  const reply = await response.json().catch(() => null);
  return { ok: response.ok, status: response.status, reply };
}

/** Resolves to the JSON reply, or to null once the failure is on the screen. */
export async function post(url, values = {}) {
  const { ok, status, reply } = await request(url, { method: "POST", body: new URLSearchParams(values) });
  if (!ok) {
    reportStatus(status, reply?.error);
    return null;
  }
  clearTrouble();
  return reply ?? {};
}

/** For requests that must not overtake one another. */
export function inTurn(work) {
  last = last.then(work, work);
  return last;
}
