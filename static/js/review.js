// The keyboard of every review list.
//
// A list is an element with [data-review] that stays in the page while htmx swaps what is in it.
// j and k move between its [data-card]s and x ticks the current card's [data-select] box. Any other
// key clicks the button whose data-key it is: in .when-selected while boxes are ticked, else in the
// current card, else elsewhere in the list.
import { isTyping, on } from "./app.js";

const cursors = new WeakMap();
// Keys pressed while a list waits for the server are played when its answer is in.
const waiting = new WeakMap();

const cardsOf = (list) => [...list.querySelectorAll("[data-card]")].filter((card) => card.checkVisibility());

export function moveTo(list, index, { focus = true } = {}) {
  const cards = cardsOf(list);
  const card = cards[Math.max(0, Math.min(cards.length - 1, index))];
  list.querySelector("[data-card].current")?.classList.remove("current");
  if (!card) return;
  card.classList.add("current");
  cursors.set(list, cards.indexOf(card));
  if (!focus) return;
  card.tabIndex = -1;
  card.focus({ preventScroll: true });
  // A card that may not fit is read from its top.
  card.scrollIntoView({ block: card.offsetHeight > innerHeight * 0.6 ? "start" : "nearest" });
}

function activeList() {
  const lists = [...document.querySelectorAll("[data-review]")].filter((list) => list.checkVisibility());
  const focused = lists.find((list) => list.contains(document.activeElement));
  return focused ?? lists.find((list) => cursors.has(list)) ?? lists[0];
}

function buttonFor(list, card, key) {
  const buttons = [...list.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)].filter(
    (button) => button.checkVisibility() && !button.disabled,
  );
  return (
    buttons.find((button) => button.closest(".when-selected")) ??
    buttons.find((button) => card?.contains(button)) ??
    buttons.find((button) => !button.closest("[data-card]"))
  );
}

function press(list, key) {
  if (waiting.has(list)) return waiting.get(list).push(key);
  const dialog = document.querySelector("dialog[open]");
  const card = dialog ? null : list.querySelector("[data-card].current");
  if (!dialog && (key === "j" || key === "k")) {
    moveTo(list, card ? cardsOf(list).indexOf(card) + (key === "j" ? 1 : -1) : 0);
    return true;
  }
  const button = key === "x" ? card?.querySelector("[data-select]") : buttonFor(dialog ?? list, card, key);
  button?.click();
  return Boolean(button);
}

document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.key.length !== 1 || event.key === "/") return;
  const dialog = document.querySelector("dialog[open]");
  const list = activeList() ?? dialog;
  if (event.key === "?" && !dialog) document.getElementById("keys")?.showModal();
  else if (list && press(list, event.key)) event.preventDefault();
});

on("click", "[data-review] [data-card]", (card) => {
  const list = card.closest("[data-review]");
  moveTo(list, cardsOf(list).indexOf(card), { focus: false });
});

on("change", "[data-select-all]", (all) => {
  for (const box of all.closest("[data-review]").querySelectorAll("[data-select]")) box.checked = all.checked;
});

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  const list = detail.target.closest("[data-review]");
  if (!list) return;
  // The cursor follows the work only if the GM was in the list: a refresh never takes the focus.
  const focus = list.contains(document.activeElement);
  waiting.set(list, waiting.get(list) ?? []);
  detail.xhr.addEventListener("loadend", () => {
    const keys = waiting.get(list) ?? [];
    waiting.delete(list);
    const field = list.querySelector("[autofocus]");
    if (cursors.has(list)) moveTo(list, cursors.get(list), { focus: focus && !field });
    if (field) field.focus();
    else if (detail.xhr.status === 200) keys.forEach((key) => press(list, key));
  });
});
