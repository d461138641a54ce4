// The chat page: Enter sends, and a growing reply is fetched again and again.
import { on } from "../js/app.js";

const composer = document.getElementById("composer");
const field = composer.elements.message;
const REFRESH_MILLISECONDS = 300;
let sent = "";
let isFollowing = !location.hash;
let isPressing = false;

const toEnd = () => composer.elements.conversation.value && scrollTo(0, document.body.scrollHeight);
const atEnd = () => innerHeight + scrollY > document.body.scrollHeight - 80;

field.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector("[data-stop]")?.click();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (field.value.trim()) composer.requestSubmit();
});

// The field is emptied only once the server has the message, and only of what was sent.
composer.addEventListener("htmx:beforeRequest", () => (sent = field.value));
composer.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.status !== 200) return;
  if (field.value.startsWith(sent)) field.value = field.value.slice(sent.length);
  isFollowing = true;
});

// A button that is replaced between press and release is never clicked.
on("pointerdown", ".reply", () => (isPressing = true));
for (const release of ["pointerup", "pointercancel"]) addEventListener(release, () => (isPressing = false));
setInterval(() => {
  if (isPressing || document.hidden) return;
  for (const reply of document.querySelectorAll(".reply[aria-busy]:not(.htmx-request, :has(.htmx-request))")) {
    htmx.trigger(reply, "grown");
  }
}, REFRESH_MILLISECONDS);

addEventListener("scroll", () => (isFollowing = atEnd()));
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (isFollowing && target.closest("#exchanges")) toEnd();
});
if (isFollowing) toEnd();
