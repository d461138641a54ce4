// The scene form: adding characters and lorebook entries, also those of a draft.
import { errorOf, on, toast } from "../js/app.js";

const changed = (element) => element.dispatchEvent(new Event("change", { bubbles: true }));
const listedRow = (field, key) => [...field.parentElement.children].find((it) => it.dataset.key === key);

/** The row of a `name` or a `key`, or nothing after saying why. */
async function fetchRow(field, query) {
  const response = await fetch(`${field.dataset.addCharacter}?${new URLSearchParams(query)}`);
  const text = await response.text();
  if (response.ok) return document.createRange().createContextualFragment(text).firstElementChild;
  toast({ text: errorOf({ responseText: text }), problem: true });
}

async function addCharacter(field) {
  const name = field.value.trim();
  if (!name) return;
  field.value = "";
  const fetched = await fetchRow(field, { name });
  if (!fetched) return;
  const row = listedRow(field, fetched.dataset.key) ?? fetched;
  if (row === fetched) field.before(row);
  const tick = row.querySelector("[name=present]");
  tick.checked = true;
  changed(tick);
}

function addLoreRow(form) {
  const template = form.querySelector(".more > template");
  template.before(template.content.cloneNode(true));
  return template.previousElementSibling;
}

on("change", "[data-add-character]", addCharacter);
on("keydown", "[data-add-character]", (field, event) => {
  if (event.key !== "Enter" || event.isComposing || !field.value) return;
  event.preventDefault();
  addCharacter(field);
});
on("click", "[data-unfold]", (button) => (button.ariaExpanded = button.ariaExpanded !== "true"));
on("click", "[data-remove-lore]", (button) => {
  const { form } = button;
  button.closest(".lore-row").remove();
  changed(form);
});
on("click", "[data-add-lore]", (button) => addLoreRow(button.form).querySelector("input").focus());

// The open scenes are not replaced under a click or a dialog.
let isPressing = false;
on("pointerdown", "#open-scenes", () => (isPressing = true));
for (const release of ["pointerup", "pointercancel"]) addEventListener(release, () => (isPressing = false));
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isHeld = isPressing || detail.target.querySelector("dialog[open]");
  if (detail.target.id === "open-scenes" && isHeld) detail.shouldSwap = false;
});

// A draft fills fields in order, so the form must first have the draft's rows, in its order.
async function restoreCast(form, values) {
  const field = form.querySelector("[data-add-character]");
  const keys = values.character ?? [];
  const rows = await Promise.all(keys.map((key) => listedRow(field, key) ?? fetchRow(field, { key })));
  const isKept = (_, at) => rows[at];
  for (const name of ["character", "view", "visible", "private"]) values[name] = (values[name] ?? []).filter(isKept);
  field.parentElement.prepend(...rows.filter(isKept));
}

on("draft:restoring", ".scene-form", (form, { detail: { values, waitFor } }) => {
  for (const row of form.querySelectorAll(".lore-row")) row.remove();
  values.lore_title?.forEach(() => addLoreRow(form));
  waitFor(restoreCast(form, values));
});
on("draft:restored", ".scene-form", (form) => {
  const isFilled = (part) => [...part.querySelectorAll("textarea")].some((it) => it.value);
  for (const row of form.querySelectorAll(".cast-row")) row.querySelector("[data-unfold]").ariaExpanded = isFilled(row);
  const more = form.querySelector(".more");
  more.closest("details").open ||= isFilled(more);
});
