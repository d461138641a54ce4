// A card for the linked name under the pointer or the keyboard's focus.
import { on } from "../js/app.js";

const DELAY = 250;
const GAP = 8;

const card = Object.assign(document.createElement("div"), { className: "entity-card", id: "hover-card", popover: "auto" });
card.setAttribute("role", "tooltip");
document.body.append(card);
let wanted = null;
let timer;

/** An entity's card as HTML, or nothing if it has gone or is hidden. */
export async function fetchCard(entityUrl) {
  const response = await fetch(`${entityUrl}card/`).catch(() => null);
  return response?.ok && !response.redirected ? response.text() : "";
}

async function show(link) {
  const html = await fetchCard(link.pathname);
  if (!html || link !== wanted || !link.isConnected) return;
  card.innerHTML = html;
  card.showPopover();
  const name = link.getBoundingClientRect();
  const below = name.bottom + GAP + card.offsetHeight < innerHeight;
  card.style.top = `${Math.max(GAP, below ? name.bottom + GAP : name.top - GAP - card.offsetHeight)}px`;
  card.style.left = `${Math.max(GAP, Math.min(name.left, innerWidth - card.offsetWidth - GAP))}px`;
}

function want(link) {
  clearTimeout(timer);
  wanted?.removeAttribute("aria-describedby");
  wanted = link?.pathname === location.pathname ? null : link;
  wanted?.setAttribute("aria-describedby", card.id);
  timer = setTimeout(() => (wanted ? show(wanted) : card.hidePopover()), DELAY);
}

on("pointerover", "a.name", (link, event) => event.pointerType === "mouse" && want(link));
on("focusin", "a.name:focus-visible", want);
on("pointerout", "a.name, #hover-card", () => want(null));
on("focusout", "a.name", () => card.matches(":hover") || want(null));
on("pointerover", "#hover-card", () => clearTimeout(timer));
