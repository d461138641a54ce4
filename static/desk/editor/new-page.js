// Makes a page of the selected words, and leaves a link to it in their place.
import { toast } from "../../js/app.js";
import { post } from "../../js/requests.js";
import { widened } from "./secrets.js";
import { selectedWords } from "./syntax.js";

const complain = (error) => toast({ text: error.message, problem: true });

export async function offerPage(view, editor) {
  const { state } = view;
  const { from, to } = widened(state, selectedWords(state));
  if (from === to) return toast({ text: "Select a name, or the text for the new page, first." });
  const selection = { before: state.sliceDoc(0, from), words: state.sliceDoc(from, to), after: state.sliceDoc(to) };
  const response = await post(editor.dataset.pageOffer, selection).catch(complain);
  if (!response) return;
  const slot = editor.querySelector(".editor-offer");
  slot.innerHTML = await response.text();
  const [title, kind] = slot.querySelectorAll("input, select");
  const button = slot.querySelector("[data-make]");

  function close() {
    slot.replaceChildren();
    view.focus();
  }

  async function make() {
    if (button.disabled) return;
    const isUnchanged = () => view.state.sliceDoc(from, to) === selection.words;
    if (!isUnchanged()) return toast({ text: "The text has changed. Select the words again.", problem: true });
    button.disabled = true;
    const answer = await post(editor.dataset.page, { ...selection, title: title.value, kind: kind.value }).catch(complain);
    button.disabled = false;
    if (!answer) return;
    const { link, message } = await answer.json();
    if (isUnchanged()) view.dispatch({ changes: { from, to, insert: link }, selection: { anchor: from + link.length } });
    toast({ text: message });
    close();
  }

  button.onclick = make;
  slot.querySelector("[data-dismiss]").onclick = close;
  // These fields stand inside the editor's form, which Enter must not send, nor Escape close.
  slot.onkeydown = (event) => {
    const isEnter = event.key === "Enter" && !event.isComposing && !event.target.matches("button");
    if (!isEnter && event.key !== "Escape") return;
    event.preventDefault();
    if (isEnter) make();
    else close();
  };
  title.focus();
  title.select();
}
