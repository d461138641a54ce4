// Streams the model's answer in over the quoted one. Each line is the whole answer, as HTML.
import { csrfToken } from "../js/app.js";

async function follow(answer) {
  const response = await fetch(answer.dataset.stream, {
    method: "POST",
    headers: { "X-CSRFToken": csrfToken() },
    body: new URLSearchParams({ q: answer.dataset.question }),
  });
  if (!response.ok) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    if (lines.length) answer.innerHTML = JSON.parse(lines.at(-1));
  }
}

const answer = document.querySelector("[data-stream]");
if (answer) {
  answer.setAttribute("aria-busy", "true");
  await follow(answer).catch(console.warn);
  answer.removeAttribute("aria-busy");
  const unfinished = answer.querySelector("[data-working]");
  if (unfinished) {
    unfinished.className = "notice warn";
    unfinished.textContent = "The connection broke before the model finished. Ask again.";
  }
}
