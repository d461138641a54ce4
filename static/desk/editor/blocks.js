// Tables, stat blocks, infoboxes and embeds are drawn by the server, as on the page, until the
// caret enters them.
import { post } from "../../js/requests.js";
import { Decoration, EditorView, StateField, WidgetType, keymap, syntaxTree } from "../../vendor/codemirror/codemirror.js";
import { secrets } from "./secrets.js";
import { languageOf, overlap, touches } from "./syntax.js";

const IS_DRAWN = {
  Table: () => true,
  FencedCode: (state, node) => /^(statblock|ad-)/.test(languageOf(state, node)),
  Blockquote: (state, node) => /^>\s*\[!(infobox|statblock)/i.test(state.doc.lineAt(node.from).text),
  Paragraph: (state, { from, to }) => to - from < 600 && /^!\[\[[^[\]\n]+\]\]$/.test(state.sliceDoc(from, to)),
};

class Drawn extends WidgetType {
  constructor(text, htmlOf) {
    super();
    Object.assign(this, { text, htmlOf });
  }

  eq(other) {
    return other.text === this.text;
  }

  toDOM(view) {
    const box = Object.assign(document.createElement("div"), { className: "drawn" });
    const inside = box.appendChild(Object.assign(document.createElement("div"), { inert: true }));
    inside.append(Object.assign(document.createElement("pre"), { textContent: this.text }));
    this.htmlOf(this.text).then((html) => {
      if (html) inside.innerHTML = html;
      view.requestMeasure();
    });
    box.addEventListener("click", () => {
      view.dispatch({ selection: { anchor: view.posAtDOM(box) } });
      view.focus();
    });
    return box;
  }
}

export function renderedBlocks(url) {
  const answers = new Map();
  function htmlOf(text) {
    if (!answers.has(text)) answers.set(text, post(url, { text }).then((it) => it.text(), () => ""));
    return answers.get(text);
  }

  function draw(state, hasCaret) {
    const drawn = [];
    for (let node = syntaxTree(state).topNode.firstChild; node; node = node.nextSibling) {
      if (!IS_DRAWN[node.name]?.(state, node)) continue;
      const block = { from: state.doc.lineAt(node.from).from, to: state.doc.lineAt(node.to).to };
      if ((hasCaret && touches(state, block)) || state.field(secrets).some((secret) => overlap(secret, block))) continue;
      const widget = new Drawn(state.sliceDoc(block.from, block.to), htmlOf);
      drawn.push(Decoration.replace({ widget, block: true }).range(block.from, block.to));
    }
    return { decorations: Decoration.set(drawn), hasCaret };
  }

  const blocks = StateField.define({
    // A text that opens with an infobox shows it drawn, until the caret has been put somewhere.
    create: (state) => draw(state, false),
    update: ({ hasCaret }, { state, selection }) => draw(state, hasCaret || Boolean(selection)),
    provide: (field) => EditorView.decorations.from(field, (it) => it.decorations),
  });

  // Left to itself, the caret would jump over a drawn block.
  const enter = (isDown) => (view) => {
    const { main } = view.state.selection;
    const next = view.moveVertically(main, isDown).head;
    let anchor;
    view.state.field(blocks).decorations.between(Math.min(main.head, next), Math.max(main.head, next), (from, to) => {
      anchor = isDown ? (anchor ?? from) : to;
    });
    if (anchor !== undefined) view.dispatch({ selection: { anchor }, scrollIntoView: true });
    return anchor !== undefined;
  };
  const placeCaret = EditorView.domEventHandlers({
    keydown(_, view) {
      if (!view.state.field(blocks).hasCaret) view.dispatch({ selection: view.state.selection });
    },
  });
  return [blocks, placeCaret, keymap.of([{ key: "ArrowDown", run: enter(true) }, { key: "ArrowUp", run: enter(false) }])];
}
