// The toolbar's plain commands. Each takes its marks away again if they are there.
import { startCompletion } from "../../vendor/codemirror/codemirror.js";
import { linesOf, selectedWords } from "./syntax.js";

function wrap(view, before, after = before) {
  const { from, to } = selectedWords(view.state);
  view.dispatch({
    changes: [{ from, insert: before }, { from: to, insert: after }],
    selection: { anchor: from + before.length, head: to + before.length },
    userEvent: "input",
  });
}

/** One star is italic, two are bold, and three are both. */
const toggleStars = (count) => (view) => {
  const { state } = view;
  const { from, to } = selectedWords(state);
  const before = /\**$/.exec(state.sliceDoc(Math.max(from - 3, 0), from))[0];
  const after = /^\**/.exec(state.sliceDoc(to, to + 3))[0];
  if (!(Math.min(before.length, after.length) & count)) return wrap(view, "*".repeat(count));
  view.dispatch({ changes: [{ from: from - count, to: from }, { from: to, to: to + count }], userEvent: "delete" });
};

const toggleLines = (mark, marked) => (view) => {
  const { state } = view;
  const all = linesOf(state, selectedWords(state));
  const lines = all.length > 1 ? all.filter((line) => line.text.trim()) : all;
  const changes = state.changes(
    lines.every((line) => marked.test(line.text))
      ? lines.map(({ from, text }) => ({ from, to: from + marked.exec(text)[0].length }))
      : lines.filter((line) => !marked.test(line.text)).map(({ from }) => ({ from, insert: mark })),
  );
  view.dispatch({ changes, selection: state.selection.map(changes, 1), userEvent: "input" });
};

export const formatting = {
  bold: toggleStars(2),
  italic: toggleStars(1),
  heading: toggleLines("## ", /^#{1,6} /),
  list: toggleLines("- ", /^\s*[-*+] /),
  link(view) {
    wrap(view, "[[", "]]");
    if (view.state.selection.main.empty) startCompletion(view);
  },
};
