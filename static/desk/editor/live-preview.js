// Markdown looks as it will on the page, and shows its marks where the caret is.
// Only the look changes: nothing here ever writes to the text.
import { Decoration, ViewPlugin, WidgetType, syntaxTree } from "../../vendor/codemirror/codemirror.js";
import { secrets } from "./secrets.js";
import { CALLOUT, WIKILINK, codeAt, holds, languageOf, linesOf, matchesIn, overlap, touches } from "./syntax.js";

const HIGHLIGHT = /==[^=\s](?:[^=\n]*[^=\s])?==/g;
const OWN_PICTURE = /^!\[(.*)\]\((\/images\/[0-9a-f]{32})\)$/;
const SPANS = { Emphasis: "emphasis", StrongEmphasis: "strong", Strikethrough: "struck", InlineCode: "code" };
const SPAN_MARKS = new Set(["EmphasisMark", "StrikethroughMark", "CodeMark"]);

class Shown extends WidgetType {
  constructor(tag, properties) {
    super();
    Object.assign(this, { tag, properties });
  }

  eq(other) {
    return JSON.stringify(other.properties) === JSON.stringify(this.properties);
  }

  toDOM(view) {
    return Object.assign(document.createElement(this.tag), this.properties, { onload: () => view.requestMeasure() });
  }

  ignoreEvent() {
    return false;
  }
}

const words = (textContent, className = "") => new Shown("span", { textContent, className });

class Painter {
  decorations = [];

  constructor(view, visible) {
    Object.assign(this, { view, state: view.state, visible });
    this.lines = linesOf(this.state, visible);
    this.links = this.#outsideCode(WIKILINK);
    syntaxTree(this.state).iterate({ ...visible, enter: ({ node }) => this.#node(node) });
    for (const link of this.links) this.#wikilink(link);
    for (const words of this.#outsideCode(HIGHLIGHT)) this.#between(words, 2, 2, "highlight");
    for (const secret of this.state.field(secrets)) if (overlap(secret, visible)) this.#secret(secret);
  }

  #outsideCode(pattern) {
    return this.lines.flatMap((line) => [...matchesIn(line, pattern)]).filter(({ from }) => !codeAt(this.state, from + 1));
  }

  #node(node) {
    const { name, from, to, parent } = node;
    if (this.links.some((link) => holds(link, node) && /Link|Image|URL|Escape/.test(name))) return false;
    const line = this.state.doc.lineAt(from);
    const withSpace = { from, to: this.state.sliceDoc(to, to + 1) === " " ? to + 1 : to };
    if (name.startsWith("ATXHeading")) this.#lines(node, `heading level-${name.at(-1)}`);
    else if (name === "HeaderMark" && parent.name.startsWith("ATX")) this.#mark(withSpace, line);
    else if (name in SPANS) this.#style(node, SPANS[name]);
    else if (SPAN_MARKS.has(name) && parent.name in SPANS) this.#mark(node, parent);
    else if (name === "Escape") this.#mark({ from, to: from + 1 }, node);
    else if (name === "Blockquote") this.#quote(node, line);
    else if (name === "QuoteMark") this.#mark(withSpace, line);
    else if (name === "ListMark" && parent.parent.name === "BulletList") this.#mark(node, node, words("•", "bullet"));
    else if (name === "TaskMarker") this.#mark(node, node, words(this.state.sliceDoc(from, to) === "[ ]" ? "☐" : "☑"));
    else if (name === "HorizontalRule") this.#mark(node, line, words("", "rule"));
    else if (name === "Table") this.#lines(node, "source");
    else if (name === "FencedCode") this.#lines(node, languageOf(this.state, node).startsWith("ad-") ? "quote boxed" : "source");
    else if (name === "Link") this.#link(node);
    else if (name === "Image") return this.#picture(node);
  }

  #quote(node, first) {
    const callout = CALLOUT.exec(first.text);
    if (!callout) return this.#lines(node, "quote");
    const [, marker, kind, title] = callout;
    this.#lines(node, kind.toLowerCase() === "secret" ? "quote secret" : "quote boxed");
    if (first.text.slice(node.from - first.from + 1).trimStart()[0] === ">") return;
    this.#lines(first, "box-title");
    const to = first.to - title.length;
    this.#mark({ from: to - marker.length, to }, first, title ? undefined : words(kind, "kind"));
  }

  #link(node) {
    const [opener, closer] = node.getChildren("LinkMark");
    if (node.getChild("URL") && closer.from > opener.to) this.#between(node, 1, node.to - closer.from, "link");
  }

  #wikilink(link) {
    const [, embed, address, label] = link.match;
    const before = embed.length + 2 + (label?.length > 1 ? address.length + 1 : 0);
    this.#between(link, before, 2, embed ? "link embedded" : "link");
  }

  #picture(node) {
    const [, alt, src] = OWN_PICTURE.exec(this.state.sliceDoc(node.from, node.to)) ?? [];
    if (!src) return false;
    this.#mark(node, node);
    this.decorations.push(Decoration.widget({ widget: new Shown("img", { src, alt }), side: 1 }).range(node.to));
    return false;
  }

  /** Its marks always show: where a secret ends must never be a guess. */
  #secret({ from, to, isClosed }) {
    this.#style({ from, to }, "secret");
    this.#style({ from, to: from + 2 }, "mark");
    if (isClosed) this.#style({ from: to - 2, to }, "mark");
  }

  #between(whole, before, after, className) {
    const { from, to } = whole;
    this.#style({ from: from + before, to: to - after }, className);
    this.#mark({ from, to: from + before }, whole);
    this.#mark({ from: to - after, to }, whole);
  }

  /** Hide a mark, or show the widget for it, unless the caret is in what it belongs to. */
  #mark({ from, to }, owner, widget) {
    const isEdited = this.view.hasFocus && touches(this.state, owner);
    if (isEdited || to > this.state.doc.lineAt(from).to) this.#style({ from, to }, "mark");
    else this.decorations.push(Decoration.replace({ widget }).range(from, to));
  }

  #style({ from, to }, className) {
    if (from < to) this.decorations.push(Decoration.mark({ class: className }).range(from, to));
  }

  #lines({ from, to }, className) {
    for (const line of this.lines) {
      if (line.to >= from && line.from <= to) this.decorations.push(Decoration.line({ class: className }).range(line.from));
    }
  }
}

const paint = (view) => Decoration.set(new Painter(view, view.viewport).decorations, true);

export const livePreview = ViewPlugin.define(
  (view) => ({
    decorations: paint(view),
    update({ docChanged, selectionSet, viewportChanged, focusChanged, state, startState }) {
      const isReparsed = syntaxTree(state) !== syntaxTree(startState);
      if (docChanged || selectionSet || viewportChanged || focusChanged || isReparsed) this.decorations = paint(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
