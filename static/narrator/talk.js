// "Talk to": the conversation lives in this page, which sends its earlier turns with each new one.
import { streamInto } from "../js/stream.js";

const form = document.getElementById("say");
const turns = [];

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const said = form.elements.q.value.trim();
  if (!said || document.querySelector(".answer[aria-busy]")) return;
  const [question, reply] = document.getElementById("turn").content.cloneNode(true).children;
  question.textContent = said;
  document.getElementById("turns").append(question, reply);
  form.reset();
  await streamInto(reply, form.action, [["q", said], ...turns.map((turn) => ["turn", turn])]);
  const spoken = reply.querySelector(".part.cited");
  if (spoken) turns.push(said, spoken.textContent.trim());
  form.scrollIntoView({ block: "nearest" });
});
