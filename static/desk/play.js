// The quick line is free again at once. Lines are sent in order, and one that fails comes back.
import { toast } from "../js/app.js";
import { completeNames } from "./completion.js";
import { post } from "./requests.js";

class PlayLog extends HTMLElement {
  connectedCallback() {
    if (this.sending) return;
    const form = this.querySelector("form");
    const field = form.elements.line;
    const lines = this.querySelector(".play-lines");
    const warn = (event) => event.preventDefault();
    let unsent = 0;
    this.sending = Promise.resolve();
    completeNames(field, this.dataset.names);

    async function send(line) {
      try {
        lines.innerHTML = await (await post(form.action, { line })).text();
        lines.scrollTop = 0;
      } catch (error) {
        field.value = `${field.value} ${line}`.trim();
        toast({ text: `${error.message} Your line is back in the box.`, problem: true });
      }
      if (!--unsent) removeEventListener("beforeunload", warn);
    }

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const line = field.value.trim();
      field.value = "";
      field.focus();
      if (!line) return;
      unsent++;
      addEventListener("beforeunload", warn);
      this.sending = this.sending.then(() => send(line));
    });
  }
}

customElements.define("play-log", PlayLog);
