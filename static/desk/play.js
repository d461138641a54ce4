// The quick line is free again at once. Lines are sent in order, and one that fails comes back.
import { toast } from "../js/app.js";
import { post } from "../js/requests.js";
import { completeNames } from "./completion.js";

class PlayLog extends HTMLElement {
  connectedCallback() {
    if (this.sending) return;
    const form = this.querySelector("form");
    const field = form.elements.line;
    const lines = this.querySelector(".play-lines");
    const warn = (event) => event.preventDefault();
    let unsent = 0;
    // A line that came back may have arrived all the same, so it is sent again under its own key.
    const failed = new Map();
    const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.sending = Promise.resolve();
    completeNames(field, this.dataset.names);

    function type(text) {
      field.value = text;
      form.dispatchEvent(new Event("change", { bubbles: true }));
    }

    async function send(line) {
      const once = failed.get(line) ?? newKey();
      failed.delete(line);
      try {
        lines.innerHTML = await (await post(form.action, { line, once })).text();
        lines.scrollTop = 0;
      } catch (error) {
        failed.set(line, once);
        type(`${field.value} ${line}`.trim());
        toast({ text: `${error.message} Your line is back in the box.`, problem: true });
      }
      if (!--unsent) removeEventListener("beforeunload", warn);
    }

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const line = field.value.trim();
      type("");
      field.focus();
      if (!line) return;
      unsent++;
      addEventListener("beforeunload", warn);
      this.sending = this.sending.then(() => send(line));
    });
  }
}

customElements.define("play-log", PlayLog);
