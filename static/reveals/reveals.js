// Who-knows marks: "v" opens the nearest one's dialog, and all are redrawn after a reveal.
import { csrfToken, isTyping, on } from "../js/app.js";

function nearestMark() {
  const pointed = [...document.querySelectorAll("main :hover")].reverse();
  const places = [document.querySelector("[data-card].current"), ...pointed, document.querySelector("main")];
  return places.map((place) => place?.querySelector("[data-who]")).find(Boolean);
}

document.addEventListener("keydown", (event) => {
  if (event.key === "v" && !isTyping(event) && !document.querySelector("dialog[open]")) nearestMark()?.click();
});

document.addEventListener("revealed", async () => {
  const marks = [...document.querySelectorAll("[data-who]")];
  const body = new URLSearchParams(marks.map((mark) => mark.dataset.who.split("-")));
  const url = document.querySelector("[data-marks-url]").dataset.marksUrl;
  const response = await fetch(url, { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const mark of marks) {
    const now = fresh.querySelector(`[data-who="${mark.dataset.who}"]`);
    if (now) Object.assign(mark, { className: now.className, textContent: now.textContent, title: now.title });
  }
});

on("input", "[data-narrow]", (field) => {
  for (const label of field.nextElementSibling.children) {
    label.hidden = !label.textContent.toLowerCase().includes(field.value.toLowerCase());
  }
});
