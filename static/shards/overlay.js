// The overlay opens by itself when shards arrive, but only beside the page and without the focus.
import { isTyping, on, toast } from "../js/app.js";
import { moveTo } from "../js/review.js";

const overlay = document.getElementById("overlay");
const opener = document.querySelector(".open-overlay");
const fitsBeside = () => matchMedia("(min-width: 1200px)").matches;
const state = () => overlay.querySelector("#overlay-state");
const remember = (open) => sessionStorage.setItem("overlay", open ? "open" : "");
let lastTotal;

function load(values) {
  return htmx.ajax("GET", overlay.dataset.url, { source: overlay, target: overlay, values });
}

function show(open) {
  overlay.hidden = !open;
  opener.setAttribute("aria-expanded", open);
  remember(open);
}

async function openAt(values) {
  show(true);
  await load(values);
  moveTo(overlay, 0);
}

function close() {
  show(false);
  opener.focus();
}

function beat(pulse) {
  for (const note of pulse.querySelectorAll("[data-toast]")) {
    toast({ text: note.textContent, url: note.dataset.url, problem: "problem" in note.dataset });
  }
  const { newest, total } = pulse.querySelector("[data-newest]").dataset;
  if (lastTotal !== undefined && lastTotal !== total) htmx.trigger(document.body, "waiting-changed");
  lastTotal = total;
  const key = `newest-shard-${overlay.dataset.user}`;
  const arrived = Number(newest) > Number(localStorage.getItem(key));
  if (arrived) localStorage.setItem(key, newest);
  const busy = overlay.querySelector("dialog[open], textarea, [data-select]:checked, .htmx-request");
  if (overlay.hidden && arrived && fitsBeside()) {
    show(true);
    load({});
  } else if (!overlay.hidden && !busy && state() && state().dataset.total !== total) {
    // What has just arrived comes to the top, unless the GM has begun on the pile that is shown.
    const view = Object.fromEntries(new FormData(state()));
    const begun = view.undo || view.chapter || view.show === "doubtful" || overlay.querySelector(".current");
    load(arrived && !begun ? {} : view);
  }
}

if (overlay) {
  opener.addEventListener("click", () => (overlay.hidden ? openAt({}) : close()));
  on("click", "[data-close-overlay]", close);
  on("click", "[data-review-group]", (button) => openAt({ group: button.dataset.reviewGroup }));
  on("click", "#overlay [data-reject]", (button, event) => {
    const dialog = document.getElementById("reject");
    const form = dialog.querySelector("form");
    form.reset();
    form.elements.scope.value = button.dataset.reject;
    dialog.querySelector("h3").textContent = button.dataset.question;
    dialog.showModal();
    // On a phone, that would hide the presets behind its keyboard.
    if (event.pointerType !== "touch") form.elements.reason.focus();
  });
  document.addEventListener("keydown", (event) => {
    if (isTyping(event) || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape" && overlay.contains(event.target) && !event.target.closest("form")) close();
    if (event.key === "o") opener.click();
  });
  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    if (detail.target.id === "pulse") beat(detail.target);
    // A panel that has been emptied does not follow the GM to the next page.
    if (detail.target === overlay && !overlay.hidden) remember(state()?.dataset.total !== "0");
  });
  if (sessionStorage.getItem("overlay") && fitsBeside()) {
    show(true);
    load({});
  }
}
