// The scene form: adding characters and lorebook entries, and keeping an unsent narrative.
import { errorOf, on, toast } from "../js/app.js";

async function addCharacter(field) {
  const name = field.value.trim();
  if (!name) return;
  field.value = "";
  const response = await fetch(`${field.dataset.addCharacter}?${new URLSearchParams({ name })}`);
  const text = await response.text();
  if (!response.ok) return toast({ text: errorOf({ responseText: text }), problem: true });
  const row = document.createRange().createContextualFragment(text).firstElementChild;
  const listed = [...field.parentElement.children].find((it) => it.dataset.key === row.dataset.key);
  if (listed) listed.querySelector("[name=present]").checked = true;
  else field.before(row);
  (listed ?? row).querySelector("[name=present]").dispatchEvent(new Event("change", { bubbles: true }));
}

on("change", "[data-add-character]", addCharacter);
on("keydown", "[data-add-character]", (field, event) => {
  if (event.key !== "Enter" || event.isComposing || !field.value) return;
  event.preventDefault();
  addCharacter(field);
});
on("click", "[data-unfold]", (button) => (button.ariaExpanded = button.ariaExpanded !== "true"));
on("click", "[data-remove-lore]", (button) => button.closest(".lore-row").remove());
on("click", "[data-add-lore]", (button) => {
  const template = button.form.querySelector("template");
  template.before(template.content.cloneNode(true));
  template.previousElementSibling.querySelector("input").focus();
});

// The open scenes are not replaced under a click or a dialog.
let isPressing = false;
on("pointerdown", "#open-scenes", () => (isPressing = true));
for (const release of ["pointerup", "pointercancel"]) addEventListener(release, () => (isPressing = false));
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isHeld = isPressing || detail.target.querySelector("dialog[open]");
  if (detail.target.id === "open-scenes" && isHeld) detail.shouldSwap = false;
});

const form = document.querySelector(".scene-form[data-draft]");
if (form) {
  const { narrative } = form.elements;
  narrative.value ||= sessionStorage.getItem(form.dataset.draft) ?? "";
  narrative.addEventListener("input", () => sessionStorage.setItem(form.dataset.draft, narrative.value));
  form.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.status === 200) sessionStorage.removeItem(form.dataset.draft);
  });
}
