// <markdown-editor> and <play-log>. As custom elements, they also work in what htmx swaps in.
import { toast } from "../js/app.js";
import { post } from "../js/requests.js";
import { completeNames } from "./completion.js";
import "./play.js";
import { replaceText } from "./typing.js";

const complain = (error) => toast({ text: error.message, problem: true });
let uploads = 0;

class MarkdownEditor extends HTMLElement {
  connectedCallback() {
    if (this.field) return;
    const field = (this.field = this.querySelector("textarea"));
    const picker = this.querySelector("input[type=file]");
    this.uploading = 0;
    completeNames(field, this.dataset.names);
    this.querySelector(".editor-bar").addEventListener("click", ({ target }) => {
      const { mode, wrap, link, secret, image } = target.closest("button")?.dataset ?? {};
      this.show(mode ?? "write");
      if (wrap) this.wrap(wrap, wrap);
      if (link !== undefined) this.wrap("[[", "]]");
      if (secret !== undefined) this.makeSecret();
      if (image !== undefined) picker.click();
    });
    picker.addEventListener("change", () => {
      [...picker.files].forEach((file) => this.upload(file));
      picker.value = "";
    });
    field.addEventListener("paste", (event) => {
      // Word and Excel put a picture of the copied text beside the text itself.
      if (!event.clipboardData.types.includes("text/rtf")) this.take(event, event.clipboardData);
    });
    field.addEventListener("drop", (event) => this.take(event, event.dataTransfer));
    field.addEventListener("invalid", () => this.show("write"));
    field.addEventListener("keydown", (event) => this.shortcut(event));
    field.form?.addEventListener("submit", (event) => this.holdBack(event), { capture: true });
  }

  async show(mode) {
    const preview = this.querySelector(".editor-preview");
    if (mode === "preview") {
      const response = await post(this.dataset.preview, { text: this.field.value }).catch(complain);
      if (!response) return;
      preview.innerHTML = await response.text();
      for (const link of preview.querySelectorAll("a")) link.target = "_blank";
    }
    preview.hidden = mode !== "preview";
    this.field.hidden = mode === "preview";
    for (const button of this.querySelectorAll("[data-mode]")) {
      button.setAttribute("aria-pressed", button.dataset.mode === mode);
      button.tabIndex = button.dataset.mode === mode ? -1 : 0;
    }
    if (mode === "write") this.field.focus();
  }

  shortcut(event) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
    const marks = { b: "**", i: "*" }[event.key];
    if (marks) this.wrap(marks, marks);
    else if (event.key === "Enter" || event.key === "s") this.field.form?.requestSubmit();
    else return;
    event.preventDefault();
  }

  wrap(before, after) {
    const { selectionStart: start, selectionEnd: end, value } = this.field;
    replaceText(this.field, start, end, before + value.slice(start, end) + after);
    this.field.setSelectionRange(start + before.length, end + before.length);
    this.field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  makeSecret() {
    const { selectionStart: start, selectionEnd: end, value } = this.field;
    const block = `${start ? "\n\n" : ""}> [!secret]\n> ${value.slice(start, end).replaceAll("\n", "\n> ")}`;
    replaceText(this.field, start, end, `${block}\n\n`);
    this.field.setSelectionRange(start + block.length, start + block.length);
  }

  take(event, { files }) {
    if (files.length) event.preventDefault();
    [...files].forEach((file) => this.upload(file));
  }

  async upload(file) {
    const { field } = this;
    const marker = `![Uploading image ${++uploads}…]()`;
    replaceText(field, field.selectionStart, field.selectionEnd, marker);
    this.uploading++;
    const response = await post(this.dataset.images, { file }).catch(complain);
    const markdown = response ? (await response.json()).markdown : "";
    this.uploading--;
    const at = field.value.indexOf(marker);
    if (at >= 0) field.setRangeText(markdown, at, at + marker.length, "preserve");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  holdBack(event) {
    if (!this.uploading) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    toast({ text: "An image is still uploading. Save again in a moment." });
  }
}

customElements.define("markdown-editor", MarkdownEditor);
