// What a key does, and when. Keys wait while the server answers, and a sentence is not a command.
import { toast } from "../app.js";
import { cardsOf, currentIn, lift, step } from "./cursor.js";

// A reason may follow a rejection, so the next keys wait this long to show whether they are words.
const WORD_GAP = 350;
const SENTENCE_GAP = 1500;
const ALWAYS_KEYS = "jkxu";

const queue = [];
const waitingLists = new Set();
let hasJustRejected = false;
let wordTimer = null;
let sentenceEnds = 0;

export const openDialog = () => document.querySelector("dialog[open]");
export const isWaiting = (list) => waitingLists.has(list);
export const isInSentence = () => performance.now() < sentenceEnds;
export const hasQueue = () => queue.length > 0;

const buttonsWith = (root, key) => [...root.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)];

function buttonFor(root, card, key) {
  const buttons = buttonsWith(root, key).filter((button) => button.checkVisibility() && !button.disabled);
  return (
    buttons.find((button) => button.closest(".when-selected")) ??
    buttons.find((button) => card?.contains(button)) ??
    buttons.find((button) => !button.closest("[data-card]"))
  );
}

/** In a dialog that asks for a reason, a key is a preset only as the very first. */
export function pressInDialog(dialog, key) {
  const reason = dialog.querySelector("[data-reason]");
  const button = !reason?.value && buttonFor(dialog, null, key);
  if (button) button.click();
  else if (reason) {
    reason.focus();
    reason.value += key;
  }
  return Boolean(button || reason);
}

function press(list, key) {
  if (openDialog()) return pressInDialog(openDialog(), key);
  if (key === "j" || key === "k") return step(list, key === "j" ? 1 : -1);
  const card = currentIn(list);
  const button = key === "x" ? card?.querySelector("[data-select]") : buttonFor(list, card, key);
  if (button) button.click();
  else if (!card && key !== "u" && cardsOf(list).length) toast({ text: "No card is chosen. Press j to go to one." });
}

export function noteRejection() {
  hasJustRejected = true;
}

function play() {
  while (queue.length && !wordTimer && !isWaiting(queue[0].list)) {
    const { list, key, shown } = queue.shift();
    // A key that was pressed before a card was on the page neither moves to it nor acts on it.
    const isUnseen = (card) => card && !shown.has(card.id);
    const isBlind = isUnseen(currentIn(list) ?? cardsOf(list)[0]);
    if (key === "u" || !isBlind) press(list, key);
  }
}

function dropSentence(list) {
  if (!isInSentence() && (currentIn(list) || hasQueue())) {
    toast({ text: "That looked like typing, so the keys did nothing. Press j to go on." });
  }
  queue.length = 0;
  sentenceEnds = performance.now() + SENTENCE_GAP;
  lift(list);
}

/** Whether the key was for the list. */
export function take(list, key) {
  const asksReason = queue.some((it) => it.key === "r") && list.querySelector("[data-reason]") && !wordTimer;
  const isCommand = ALWAYS_KEYS.includes(key) || buttonsWith(list, key).length > 0;
  if (isInSentence() || !(isCommand || asksReason)) {
    const isInUse = isInSentence() || hasQueue() || hasJustRejected || currentIn(list);
    if (isInUse) dropSentence(list);
    return Boolean(isInUse);
  }
  queue.push({ list, key, shown: new Set(cardsOf(list).map((card) => card.id)) });
  if (hasJustRejected) {
    clearTimeout(wordTimer);
    wordTimer = setTimeout(() => {
      wordTimer = null;
      hasJustRejected = false;
      play();
    }, WORD_GAP);
  }
  play();
  return true;
}

// Whoever reaches for the mouse has stopped typing.
addEventListener("pointerdown", () => (sentenceEnds = 0), { capture: true });

export function wait(list) {
  waitingLists.add(list);
}

export function resume(list, { dropKeys }) {
  waitingLists.delete(list);
  if (dropKeys) queue.length = 0;
  if (isInSentence()) lift(list);
  play();
}
