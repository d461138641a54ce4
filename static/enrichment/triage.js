// New suggestions come in by themselves, unless the GM is in the middle of something.
import "../js/review.js";

const board = document.getElementById("triage");

document.addEventListener("suggestions", ({ detail }) => {
  const shown = Number(document.getElementById("triage-state").dataset.newest);
  const busy = board.querySelector("textarea, [list], [data-select]:checked, select:focus, .htmx-request");
  // Cards must not move under a GM who is deciding by keyboard.
  const deciding = board.querySelector(".current") && board.contains(document.activeElement);
  if (detail.newest > shown && !busy && !deciding) htmx.ajax("GET", board.dataset.url, { source: board });
});
