// Streams the model's answer in over the quoted one.
import { streamInto } from "../js/stream.js";

const answer = document.querySelector("[data-stream]");
if (answer) streamInto(answer, answer.dataset.stream, { q: answer.dataset.question });
