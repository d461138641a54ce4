// The one card on the page that keys act on. It is known by its id, never by its place in a list.

let activeList = null;
// Where j and k start from while no card is current.
let resting = null;

export const cardsOf = (list) => [...list.querySelectorAll("[data-card]")].filter((card) => card.checkVisibility());
export const currentIn = (list) => list.querySelector("[data-card].current");

/** The list that the GM was last in, even if it has run out: keys never spill into another. */
export function listForKeys() {
  const lists = [...document.querySelectorAll("[data-review]")].filter((list) => list.checkVisibility());
  const focused = lists.find((list) => list.contains(document.activeElement));
  return focused ?? lists.find((list) => list === activeList) ?? lists[0];
}

export function putOn(list, card, { focus = true } = {}) {
  document.querySelector("[data-card].current")?.classList.remove("current");
  activeList = list;
  if (card) resting = null;
  if (!card) return;
  card.classList.add("current");
  if (!focus) return;
  card.tabIndex = -1;
  card.focus({ preventScroll: true });
  // A card that may not fit is read from its top.
  card.scrollIntoView({ block: card.offsetHeight > innerHeight * 0.6 ? "start" : "nearest" });
}

export function moveTo(list, index, options) {
  const cards = cardsOf(list);
  putOn(list, cards[Math.max(0, Math.min(cards.length - 1, index))], options);
}

export function step(list, by) {
  const [cards, current] = [cardsOf(list), currentIn(list)];
  const restingId = resting?.list === list && (by > 0 ? resting.next : resting.previous);
  moveTo(list, current ? cards.indexOf(current) + by : cards.findIndex((card) => card.id === restingId));
}

/** Take the cursor off its card, to which j or k returns. */
export function lift(list) {
  const current = currentIn(list);
  if (!current) return;
  putOn(list, null);
  resting = { list, next: current.id, previous: current.id };
}

export const placeIn = (list) => ({ ids: cardsOf(list).map((card) => card.id), current: currentIn(list)?.id });

/**
 * After a list is redrawn, the cursor stays on its card. If the GM has decided that card, it goes to
 * the next of those that were shown with it. It never goes back, nor on to one that has just come.
 */
export function follow(list, before, { hasDecided, hasUndone, focus }) {
  if (list !== activeList) return;
  const cards = cardsOf(list).filter((card) => card.id);
  const among = (ids) => ids.map((id) => cards.find((card) => card.id === id)).find(Boolean);
  const arrived = cards.find((card) => !before.ids.includes(card.id));
  if (hasUndone && arrived) return putOn(list, arrived, { focus });
  if (!before.current) return;
  const at = before.ids.indexOf(before.current);
  const next = among(before.ids.slice(at));
  if (next && (hasDecided || next.id === before.current)) return putOn(list, next, { focus });
  putOn(list, null);
  resting = { list, next: (next ?? arrived)?.id, previous: among(before.ids.slice(0, at).reverse())?.id };
}
