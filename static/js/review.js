// The keyboard of every review list.
//
// A list is an element with [data-review] that stays in the page while htmx swaps what is in it.
// j and k move between its [data-card]s, each of which has an id, and x ticks the current card's
// [data-select] box. Any other key clicks the button whose data-key it is: in .when-selected while
// boxes are ticked, else in the current card, else elsewhere in the list.
import { isTyping, on } from "./app.js";
import { currentIn, follow, listForKeys, placeIn, putOn } from "./review/cursor.js";
import * as keys from "./review/keys.js";
import "./review/open-edits.js";

export { moveTo } from "./review/cursor.js";

// Other scripts' keys, and the browser's. They are theirs unless they come inside a word.
const OTHERS = "/?ov ";
const rounds = new WeakMap();

function handle(event) {
  const { key, target } = event;
  const isPreset = target.matches?.("[data-reason]") && !(event.ctrlKey || event.metaKey || event.altKey);
  if (key.length !== 1 || (isTyping(event) && !isPreset)) return false;
  const [dialog, list] = [keys.openDialog(), listForKeys()];
  const isSent = dialog?.closest("[data-review]") && keys.isWaiting(list);
  if (dialog && !isSent) {
    if (event.repeat && !target.value) return true; // the key that opened it is still down
    const isPlainTyping = isPreset && (target.value || !/\d/.test(key));
    return !isPlainTyping && key !== " " && keys.pressInDialog(dialog, key);
  }
  if (OTHERS.includes(key) && !keys.isInSentence() && !keys.hasQueue()) {
    if (key === "?") document.getElementById("keys")?.showModal();
    return false;
  }
  // A key that is held down may scroll through cards, but decides only one.
  if (event.repeat && key !== "j" && key !== "k") return Boolean(list);
  return Boolean(list) && keys.take(list, key);
}

addEventListener(
  "keydown",
  (event) => {
    if (!handle(event)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

addEventListener(
  "click",
  (event) => {
    const list = event.target.closest?.("[data-review]");
    const card = list && event.target.closest("[data-card]");
    if (event.detail > 1 && list && event.target.closest("button")) {
      // By the second half of a double click, another card's button is under the pointer.
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (card || (list && !currentIn(list))) putOn(list, card, { focus: false });
  },
  { capture: true },
);

on("change", "[data-select-all]", (all) => {
  for (const box of all.closest("[data-review]").querySelectorAll("[data-select]")) box.checked = all.checked;
});

// A round is the requests from one action until its list is redrawn.
document.addEventListener("htmx:beforeSend", ({ detail: { elt, target, xhr, requestConfig } }) => {
  const isPost = requestConfig.verb === "post";
  const list = target.matches("[data-review]") ? target : isPost && elt.closest("[data-review]");
  if (!list) return;
  // The cursor takes the focus only if the GM was in the list: a refresh never does.
  const round = rounds.get(list) ?? { open: 0, focus: list.contains(document.activeElement) };
  rounds.set(list, round);
  round.open++;
  round.hasUndone ||= elt.dataset.key === "u";
  round.hasDecided ||= isPost;
  if (elt.dataset.key === "r" || elt.closest("form:has([data-reason])")) keys.noteRejection();
  keys.wait(list);
  xhr.addEventListener("loadend", () => {
    round.hasFailed ||= xhr.status < 200 || xhr.status >= 300;
    if (--round.open) return;
    rounds.delete(list);
    const field = round.before && list.querySelector("[autofocus]");
    if (round.before) follow(list, round.before, { ...round, focus: round.focus && !field });
    field?.focus();
    keys.resume(list, { dropKeys: round.hasFailed || field });
  });
});

document.addEventListener("htmx:beforeSwap", ({ detail: { target, shouldSwap } }) => {
  const round = rounds.get(target);
  if (round && shouldSwap) round.before ??= placeIn(target);
});
