// A card that is being edited outlives every redrawing of its list, until it is saved or cancelled.
import { on, toast } from "../app.js";

const editsIn = (list) => [...list.querySelectorAll("[data-card]:has([data-cancel])")];
const isChanged = (card) => card.querySelector("form-guard")?.draft?.isChanged ?? true;

document.addEventListener("htmx:beforeSwap", ({ detail: { target: list, requestConfig, shouldSwap } }) => {
  if (!shouldSwap || !list.matches("[data-review]")) return;
  const edits = editsIn(list).filter((card) => !card.contains(requestConfig.elt));
  const putBack = () => {
    for (const card of edits) {
      const redrawn = document.getElementById(card.id);
      if (redrawn) redrawn.replaceWith(card);
      else if (isChanged(card)) (list.querySelector("[data-review-body]") ?? list).prepend(card);
      else continue;
      card.classList.remove("current");
      card.querySelector("[autofocus]")?.removeAttribute("autofocus");
      htmx.process(card);
    }
  };
  if (edits.length) list.addEventListener("htmx:afterSettle", putBack, { once: true });
});

// A decision on many cards at once would take this one as it was before the edit.
function holdBack(event) {
  const list = event.target.closest?.("[data-decides-many]")?.closest("[data-review]");
  const edit = list && editsIn(list).find(isChanged);
  if (!edit) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  toast({ text: "Save or cancel your edit first." });
  edit.querySelector("textarea, input:not([type=hidden])").focus();
}
addEventListener("click", holdBack, { capture: true });

on("keydown", "[data-review] form:has([data-cancel])", (form, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  if (event.key === "Escape") form.querySelector("[data-cancel]").click();
});
