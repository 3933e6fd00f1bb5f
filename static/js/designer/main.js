// The template designer: start from a proposal or a template, and save.

import { onClick } from "../dom.js";
import { Viewer } from "../editor/viewer.js";
import { post } from "../server.js";
import { fromProposal, fromTemplate, idsFor, isMoved, toTemplate } from "./conversion.js";
import { Draft, fieldsInUse } from "./draft.js";
import { Overlay } from "./overlay.js";
import { nameFor, Panel } from "./panel.js";
import { askForPreview, outcome, Preview } from "./preview.js";

const start = JSON.parse(document.querySelector("#start").textContent);
const form = document.querySelector("#design");
const looking = document.querySelector("#looking");
const dialog = document.querySelector("#impact");
const viewer = new Viewer(document.querySelector("#scan"));
let saved = false;

async function resultOf(trial) {
  const reply = trial && (await outcome(trial.url));
  if (!reply?.result) {
    looking.className = "tools";
    looking.firstElementChild.className = "";
    looking.firstElementChild.textContent = `${looking.dataset.failed} ${reply?.error ?? ""}`;
  }
  return reply?.result;
}

async function firstState(proposal) {
  const { origin, ownSample, title } = start;
  if (!origin) return fromProposal(proposal, title, nameFor);
  const placed = ownSample ? origin : (await resultOf((await askForPreview(origin))?.trials[0]))?.placed;
  return placed && fromTemplate(origin, placed, proposal);
}

async function save(draft, confirmed) {
  const { state } = draft;
  if (saved) return;
  saved = true;
  const reply = await post(form.dataset.url, {
    draft: JSON.stringify(toTemplate(state, idsFor(state, start.reserved))),
    version: start.version,
    placed: isMoved(state) ? "yes" : "",
    confirmed,
  });
  if (reply?.url) return location.assign(reply.url);
  saved = false;
  dialog.close();
  if (!reply) return;
  dialog.firstElementChild.innerHTML = reply.impact;
  dialog.showModal();
}

function wire(draft) {
  const showState = () => {
    document.querySelector("#undo").disabled = !draft.canUndo;
    document.querySelector("#redo").disabled = !draft.canRedo;
    document.querySelector("#save").disabled = !fieldsInUse(draft.state).length;
  };
  draft.addEventListener("change", showState);
  showState();
  onClick("#undo", () => draft.undo());
  onClick("#redo", () => draft.redo());
  onClick("#confirm", () => save(draft, true));
  onClick("#go-back", () => dialog.close());
  form.addEventListener("submit", (event) => (event.preventDefault(), save(draft, false)));
  addEventListener("beforeunload", (event) => draft.canUndo && !saved && event.preventDefault());
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || dialog.open) return;
    event.preventDefault();
    if (event.shiftKey) draft.redo();
    else draft.undo();
  });
}

const proposal = await resultOf(await post(looking.dataset.url));
const state = proposal && (await firstState(proposal));
if (state) {
  const draft = new Draft(state, viewer.page);
  if (state.kind === "table") {
    const [left, right] = [state.edges[0], state.edges.at(-1)];
    viewer.fit({ x: left, y: 0, w: right - left, h: Math.min(state.bottom, Math.max(state.top * 2, (right - left) * 0.7)) });
  } else viewer.openOn(viewer.page);
  new Overlay(draft, viewer, proposal.rules);
  new Panel(draft, viewer, start.reserved);
  new Preview(draft);
  wire(draft);
  looking.hidden = true;
  form.inert = false;
}
