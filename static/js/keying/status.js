// The news around the field: the last answer, the connection, and the end of the queue.

import { $, element } from "../dom.js";
import { box, root, spoken, words } from "./page.js";
import { closeUp } from "./pictures.js";

const SHOWN_MS = { good: 2500, other: 20_000 };
const SIGNED_OUT = [401, 403, 404];

/** A live region is read out again whenever it is written to. */
export function say(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

export function announce(text, good = false, card = null) {
  const note = element("p", { className: good ? "notice success" : "notice" }, card ? closeUp(card) : "", text);
  note.onclick = () => note.remove();
  $("#news .success")?.remove();
  $("#news").append(note);
  setTimeout(note.onclick, SHOWN_MS[good ? "good" : "other"]);
}

export function dismissNews() {
  const any = $("#news").hasChildNodes();
  $("#news").replaceChildren();
  return any;
}

export function drawStatus(desk) {
  const { line, tally, trouble } = desk;
  const over = Boolean(desk.finished && !line.current);
  if (over !== root.classList.contains("over")) {
    root.classList.toggle("over", over);
    (over ? ($("#over .primary") ?? $("#over h1")) : box).focus();
  }
  if (root.dataset.practice) return;
  drawTrouble(trouble, desk);
  const last = line.undoable;
  say("#last", last ? spoken(last.said) : "");
  $("#undo").hidden = !last;
  root.dataset.unsent = desk.unsent;
  if (tally) drawTally(tally);
}

function drawTrouble(status, { unsent, lapsed, line }) {
  const signedOut = SIGNED_OUT.includes(status);
  const failing = status === null ? "" : words(signedOut ? "signed-out" : "offline", unsent);
  say("#connection span", failing || (lapsed && line.current ? words("lapsed") : ""));
  $("#connection a").hidden = !signedOut;
}

function drawTally({ left, skipped, replies, reading }) {
  say("#left", words("left", left.toLocaleString(document.documentElement.lang)));
  $("#replies").hidden = !replies;
  $("#unskip").hidden = !skipped;
  say("#over h1", words(reading ? "reading" : "nothing-left"));
  say("#over p", words(reading ? "coming" : left > skipped ? "with-others" : "thanks"));
  $("#over h1").classList.toggle("working", reading);
}
