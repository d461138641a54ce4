// After `[[`, offers the campaign's names under the caret.
import { Prec, acceptCompletion, autocompletion, completionStatus, keymap } from "../../vendor/codemirror/codemirror.js";
import { namesLike, openLinkIn } from "../completion.js";

function typedName(state) {
  const { head } = state.selection.main;
  return openLinkIn(state.sliceDoc(state.doc.lineAt(head).from, head));
}

function closeLink(view, name) {
  const { head } = view.state.selection.main;
  const from = head - typedName(view.state).length;
  const to = view.state.sliceDoc(head, head + 2) === "]]" ? head + 2 : head;
  const insert = `${name}]]`;
  view.dispatch({ changes: { from, to, insert }, selection: { anchor: from + insert.length }, userEvent: "input.complete" });
}

export function nameCompletion(url) {
  async function offer({ state, pos }) {
    const typed = typedName(state);
    if (typed === undefined) return null;
    const optionFor = ({ name, hint }) => ({ label: name, detail: hint, apply: (view) => closeLink(view, name) });
    return { from: pos - typed.length, options: (await namesLike(url, typed)).map(optionFor), filter: false };
  }

  // A quick typist is ahead of the list, and means the name that is about to be first.
  function acceptFirst(view) {
    const typed = typedName(view.state);
    if (typed === undefined || completionStatus(view.state) !== "pending") return false;
    namesLike(url, typed).then(([first]) => first && typedName(view.state) === typed && closeLink(view, first.name));
    return true;
  }

  const accept = (view) => acceptCompletion(view) || acceptFirst(view);
  return [
    autocompletion({ override: [offer], icons: false, interactionDelay: 0, activateOnTypingDelay: 40 }),
    Prec.high(keymap.of(["Enter", "Tab"].map((key) => ({ key, run: accept })))),
  ];
}
