// CodeMirror, in place of an editor's textarea. It lives in a shadow root because there it adopts
// its style sheets; in the document it would write a <style>, which the page's policy forbids.
import {
  EditorView,
  history,
  historyKeymap,
  keymap,
  markdownKeymap,
  markdownLanguage,
  placeholder,
  standardKeymap,
} from "../../vendor/codemirror/codemirror.js";
import { leaveOpeningBlock, renderedBlocks } from "./blocks.js";
import { formatting } from "./formatting.js";
import { livePreview } from "./live-preview.js";
import { nameCompletion } from "./names.js";
import { offerPage } from "./new-page.js";
import { Pictures } from "./pictures.js";
import { secrets, toggleSecret } from "./secrets.js";

const SHEETS = ["../../css/base.css", "../../css/prose.css", "./surface.css"];
const KEYS = { "Mod-b": "bold", "Mod-i": "italic", "Mod-/": "secret", "Mod-e": "page", "Mod-s": "save", "Mod-Enter": "save" };

function loadSheet(root, path) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL(path, import.meta.url) });
  root.append(link);
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

export async function openSurface(editor) {
  const root = editor.querySelector(".editor-surface").attachShadow({ mode: "open" });
  await Promise.all(SHEETS.map((path) => loadSheet(root, path)));
  return new Surface(editor, root);
}

class Surface {
  constructor(editor, root) {
    const field = (this.field = editor.field);
    this.name = field.ariaLabel ?? field.labels[0]?.textContent.trim() ?? "Text";
    this.pictures = new Pictures(editor.dataset.images);
    this.commands = {
      ...formatting,
      secret: toggleSecret,
      page: (view) => offerPage(view, editor),
      save: () => this.field.form?.requestSubmit(),
    };
    this.view = new EditorView({
      root,
      parent: root,
      doc: field.value,
      selection: { anchor: field.selectionStart, head: field.selectionEnd },
      extensions: this.#extensions(editor.dataset),
    });
    leaveOpeningBlock(this.view);
    this.#takeOver(field, root.host);
  }

  get isUploading() {
    return this.pictures.uploading > 0;
  }

  run(command) {
    this.commands[command](this.view);
    return true;
  }

  focus() {
    this.view.focus();
  }

  select() {
    this.focus();
    this.view.dispatch({ selection: { anchor: 0, head: this.view.state.doc.length } });
  }

  addPictures(files) {
    this.pictures.add(this.view, files);
  }

  /** Show what the textarea holds. */
  follow() {
    const { doc } = this.view.state;
    if (doc.toString() !== this.field.value) this.view.dispatch({ changes: { from: 0, to: doc.length, insert: this.field.value } });
  }

  #extensions({ names, preview }) {
    const shortcuts = Object.entries(KEYS).map(([key, command]) => ({ key, run: () => this.run(command) }));
    return [
      markdownLanguage,
      history(),
      secrets,
      livePreview,
      renderedBlocks(preview),
      nameCompletion(names),
      this.pictures.extension,
      // Tab is not among these, so it moves on to the next field.
      keymap.of([...shortcuts, ...markdownKeymap, ...historyKeymap, ...standardKeymap]),
      this.field.placeholder ? placeholder(this.field.placeholder) : [],
      EditorView.lineWrapping,
      // The page's bars stick to its top and bottom, and must not cover the caret.
      EditorView.scrollMargins.of(() => ({ top: 110, bottom: 70 })),
      EditorView.contentAttributes.of({
        "aria-label": this.name,
        "aria-required": String(this.field.required),
        spellcheck: "true",
        autocorrect: "on",
        autocapitalize: "sentences",
      }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.#report(state.doc.toString())),
    ];
  }

  #report(text) {
    if (text === this.field.value) return;
    this.field.value = text;
    this.field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #takeOver(field, host) {
    const hadFocus = document.activeElement === field;
    for (const label of [...field.labels]) {
      label.removeAttribute("for");
      label.addEventListener("click", () => this.focus());
    }
    // A copy, so that whatever was about to type in the visible field looks for its label again.
    this.field = Object.assign(field.cloneNode(true), { hidden: true, ariaLabel: null, value: field.value });
    field.replaceWith(this.field);
    host.style.setProperty("--rows", field.rows);
    host.hidden = false;
    // The form hears of a change from its field, once that holds it.
    host.addEventListener("input", (event) => event.stopPropagation());
    if (hadFocus) this.focus();
  }
}
