// The search palette: "/" opens it, arrows move, Enter opens.
import { isTyping, on } from "./app.js";

const palette = document.getElementById("palette");

function open() {
  palette.showModal();
  palette.querySelector("input").select();
  htmx.trigger(palette, "opened");
}

function move(step) {
  const results = [...palette.querySelectorAll(".result")];
  const at = results.findIndex((result) => result.classList.contains("current"));
  const next = results[Math.max(0, Math.min(results.length - 1, at + step))];
  results[at]?.classList.remove("current");
  next?.classList.add("current");
  next?.scrollIntoView({ block: "nearest" });
}

if (palette) {
  on("click", ".open-search", open);
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !isTyping(event) && !document.querySelector("dialog[open]")) {
      event.preventDefault();
      open();
    }
  });
  palette.querySelector("input").addEventListener("keydown", (event) => {
    const chosen = palette.querySelector(".result.current .result-title");
    if (event.key === "ArrowDown" || event.key === "ArrowUp") move(event.key === "ArrowDown" ? 1 : -1);
    else if (event.key === "Enter" && chosen && !event.isComposing) chosen.click();
    else if (event.key === "Escape") palette.close();
    else return;
    event.preventDefault();
  });
}
