// Keeps a draft on the server while a source is being written.
import { on, toast } from "../js/app.js";
import { post } from "./requests.js";

const PAUSE = 1000;
const RETRY = 5000;
const form = document.querySelector("form[data-autosave]");
const status = form.querySelector("[data-draft-status]");
const { title, text, draft, based_on: basedOn } = form.elements;
let unsaved = "unsaved" in form.dataset;
let leaving = false;
let saving = null;
let timer = null;

function saveAfter(delay) {
  timer ??= setTimeout(() => {
    timer = null;
    if (saving) saveAfter(PAUSE);
    else if (unsaved && !leaving) saving = save().finally(() => (saving = null));
  }, delay);
}

async function save() {
  unsaved = false;
  try {
    const fields = { title: title.value, text: text.value, based_on: basedOn.value, draft: draft.value };
    const answer = await (await post(form.dataset.autosave, fields)).json();
    draft.value = answer.draft;
    if (unsaved) return; // more was typed meanwhile, and is not kept yet
    status.textContent = answer.stale
      ? "Draft kept. This was changed elsewhere: Save will show you how."
      : "Draft kept. Save makes it canon.";
  } catch (error) {
    unsaved = true;
    status.textContent = `The draft is not kept. ${error.message}`;
    saveAfter(RETRY);
  }
}

form.addEventListener("input", () => {
  unsaved = true;
  leaving = false;
  status.textContent = "";
  saveAfter(PAUSE);
});

form.addEventListener("submit", async (event) => {
  // The form must name the newest draft, or that one would outlive the save.
  event.preventDefault();
  if (leaving) return;
  leaving = true;
  await saving;
  form.submit();
});

on("click", "[data-discard-draft]", async (button) => {
  if ((unsaved || saving || draft.value) && !confirm("Discard what you have not saved?")) return;
  leaving = true;
  await saving;
  try {
    await post(form.dataset.discard, { draft: draft.value });
    location.replace(button.dataset.discardDraft || location.pathname + location.search);
  } catch (error) {
    leaving = false;
    toast({ text: error.message, problem: true });
  }
});

addEventListener("beforeunload", (event) => (unsaved || saving) && !leaving && event.preventDefault());
addEventListener("pageshow", () => (leaving = false));
if (unsaved) saveAfter(0);
