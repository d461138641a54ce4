// Words between %% marks. The server decides what is secret; this finds them as it does.
import { StateField, syntaxTree } from "../../vendor/codemirror/codemirror.js";
import { WIKILINK, codeAt, holds, linesOf, matchesIn, overlap, selectedWords, wholeTree } from "./syntax.js";

const MARK = "%%";

/** One that is never closed runs to the end. */
function findSecrets(state) {
  const text = state.doc.toString();
  const found = [];
  let from = text.indexOf(MARK);
  const tree = from < 0 ? null : wholeTree(state);
  while (from >= 0) {
    let to = from + MARK.length;
    if (!codeAt(state, from + 1, tree)) {
      const closer = text.indexOf(MARK, to);
      to = closer < 0 ? text.length : closer + MARK.length;
      found.push({ from, to, isClosed: closer >= 0 });
    }
    from = text.indexOf(MARK, to);
  }
  return found;
}

export const secrets = StateField.define({
  create: findSecrets,
  update: (found, { docChanged, state, startState }) =>
    docChanged || syntaxTree(state) !== syntaxTree(startState) ? findSecrets(state) : found,
});

/** Widened to whole links, code and secrets: a mark inside any of them would hide the wrong words. */
export function widened(state, range) {
  const links = linesOf(state, range).flatMap((line) => [...matchesIn(line, WIKILINK)]);
  const code = [codeAt(state, range.from), codeAt(state, range.to)].filter(Boolean);
  const crossed = state.field(secrets).filter((secret) => !holds(secret, range));
  const parts = [range, ...[...links, ...code, ...crossed].filter((part) => overlap(part, range))];
  return { from: Math.min(...parts.map((it) => it.from)), to: Math.max(...parts.map((it) => it.to)) };
}

export function toggleSecret(view) {
  const { state } = view;
  const words = selectedWords(state);
  const around = state.field(secrets).find((secret) => holds(secret, words) && overlap(secret, words));
  const { from, to } = around ?? widened(state, words);
  const written = state.sliceDoc(from, to);
  const inside = written.replace(/^%%\n|\n%%$/g, "").replaceAll(MARK, "");
  const [opener, closer] = around ? ["", ""] : marksFor(state, { from, to }, inside);
  const start = from + opener.length;
  view.dispatch({
    changes: { from, to, insert: opener + inside + closer },
    selection: { anchor: start, head: start + inside.length },
    userEvent: "input",
  });
}

/** Around whole lines the marks get lines of their own, which leaves a heading or a fence intact. */
function marksFor({ doc }, { from, to }, inside) {
  const isBlock = inside.includes("\n") && doc.lineAt(from).from === from && doc.lineAt(to).to === to;
  if (isBlock) return [`${MARK}\n`, `\n${MARK}`];
  return [MARK, inside.endsWith("%") ? ` ${MARK}` : MARK];
}
