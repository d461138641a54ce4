// What the editor's parts need to know about Markdown, beyond CodeMirror's tree.
import { ensureSyntaxTree, syntaxTree } from "../../vendor/codemirror/codemirror.js";

export const WIKILINK = /(!?)\[\[([^[\]|\n]+)(\|[^[\]\n]*)?\]\]/g;
export const CALLOUT = /^(?:\s*>)+\s*(\[!([^[\]|\n]+)[^[\]\n]*\][+-]?[ \t]*)(.*)/;
const CODE = new Set(["InlineCode", "FencedCode", "CodeBlock"]);

export const overlap = (one, other) => one.from < other.to && other.from < one.to;
export const holds = (outer, inner) => outer.from <= inner.from && inner.to <= outer.to;
export const touches = (state, { from, to }) => state.selection.ranges.some((it) => it.from <= to && from <= it.to);
export const wholeTree = (state) => ensureSyntaxTree(state, state.doc.length, 30) ?? syntaxTree(state);

/** The code that a position is in. An admonition's fence holds prose. */
export function codeAt(state, position, tree = syntaxTree(state)) {
  for (let node = tree.resolveInner(position, 0); node; node = node.parent) {
    if (CODE.has(node.name) && !languageOf(state, node).startsWith("ad-")) return node;
  }
}

export function languageOf(state, fence) {
  const info = fence.getChild("CodeInfo");
  return info ? state.sliceDoc(info.from, info.to).toLowerCase() : "";
}

export function linesOf({ doc }, { from, to }) {
  const first = doc.lineAt(from).number;
  return Array.from({ length: doc.lineAt(to).number - first + 1 }, (_, at) => doc.line(first + at));
}

export function* matchesIn(line, pattern) {
  for (const match of line.text.matchAll(pattern)) {
    yield { match, from: line.from + match.index, to: line.from + match.index + match[0].length };
  }
}

/** The selection without the blanks at its ends, next to which Markdown's marks do not work. */
export function selectedWords(state) {
  const { from, to } = state.selection.main;
  const text = state.sliceDoc(from, to);
  if (!text.trim()) return { from: to, to };
  return { from: to - text.trimStart().length, to: from + text.trimEnd().length };
}
