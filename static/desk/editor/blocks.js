// Tables, stat blocks, infoboxes and embeds are drawn by the server, as on the page, until the
// caret enters them.
import { post } from "../../js/requests.js";
import { Decoration, EditorView, StateField, WidgetType, ensureSyntaxTree, keymap, syntaxTree } from "../../vendor/codemirror/codemirror.js";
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

/** In a text that opens with an infobox, the caret starts below it, so that it is drawn. */
export function leaveOpeningBlock(view) {
  const { state } = view;
  // On a slow machine the first parse may have stopped inside the block.
  const first = ensureSyntaxTree(state, Math.min(state.doc.length, 20_000), 500)?.topNode.firstChild;
  if (state.selection.main.to > 0 || !IS_DRAWN[first?.name]?.(state, first)) return;
  view.dispatch({ selection: { anchor: Math.min(state.doc.lineAt(first.to).to + 1, state.doc.length) } });
}

export function renderedBlocks(url) {
  const answers = new Map();
  function htmlOf(text) {
    if (!answers.has(text)) answers.set(text, post(url, { text }).then((it) => it.text(), () => ""));
    return answers.get(text);
  }

  function draw(state) {
    const drawn = [];
    for (let node = syntaxTree(state).topNode.firstChild; node; node = node.nextSibling) {
      if (!IS_DRAWN[node.name]?.(state, node)) continue;
      const block = { from: state.doc.lineAt(node.from).from, to: state.doc.lineAt(node.to).to };
      if (touches(state, block) || state.field(secrets).some((secret) => overlap(secret, block))) continue;
      const widget = new Drawn(state.sliceDoc(block.from, block.to), htmlOf);
      drawn.push(Decoration.replace({ widget, block: true }).range(block.from, block.to));
    }
    return Decoration.set(drawn);
  }

  const blocks = StateField.define({
    create: draw,
    update: (_, { state }) => draw(state),
    provide: (field) => EditorView.decorations.from(field),
  });

  // Left to itself, the caret would jump over a drawn block.
  const enter = (isDown) => (view) => {
    const { main } = view.state.selection;
    const next = view.moveVertically(main, isDown).head;
    let anchor;
    view.state.field(blocks).between(Math.min(main.head, next), Math.max(main.head, next), (from, to) => {
      anchor = isDown ? (anchor ?? from) : to;
    });
    if (anchor !== undefined) view.dispatch({ selection: { anchor }, scrollIntoView: true });
    return anchor !== undefined;
  };
  return [blocks, keymap.of([{ key: "ArrowDown", run: enter(true) }, { key: "ArrowUp", run: enter(false) }])];
}
