// After `[[`, offers the campaign's names under the caret.
import { replaceText } from "./typing.js";

const OPEN_LINK = /\[\[([^[\]|\n]{0,80})$/;
const COPIED_STYLES = ["font", "letterSpacing", "padding", "border", "boxSizing", "tabSize"];
let lists = 0;

/** Where a position in the text is drawn, measured on an unseen copy of the field. */
function placeOf(field, position) {
  const copy = document.createElement("div");
  const style = getComputedStyle(field);
  for (const name of COPIED_STYLES) copy.style[name] = style[name];
  copy.className = "caret-copy";
  copy.style.width = `${field.clientWidth}px`;
  copy.textContent = field.value.slice(0, position);
  const caret = copy.appendChild(document.createElement("span"));
  caret.textContent = "[";
  field.after(copy);
  const place = { left: caret.offsetLeft, top: caret.offsetTop + caret.offsetHeight - field.scrollTop };
  copy.remove();
  return place;
}

export function completeNames(field, url) {
  const list = Object.assign(document.createElement("ul"), { className: "completions", role: "listbox", hidden: true });
  list.id = `completions-${++lists}`;
  field.after(list);
  field.setAttribute("aria-controls", list.id);
  const typed = () => OPEN_LINK.exec(field.value.slice(Math.max(field.selectionEnd - 82, 0), field.selectionEnd))?.[1];
  let current = 0;

  function select(index) {
    current = (index + list.children.length) % list.children.length;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === current));
    field.setAttribute("aria-activedescendant", list.children[current].id);
  }

  function close() {
    list.hidden = true;
    field.removeAttribute("aria-activedescendant");
  }

  function accept(option) {
    const end = field.selectionEnd;
    const closed = field.value.startsWith("]]", end);
    if (typed() !== undefined) replaceText(field, end - typed().length, closed ? end + 2 : end, `${option.dataset.name}]]`);
    close();
  }

  function optionFor({ name, hint }, at) {
    const option = Object.assign(document.createElement("li"), { role: "option", id: `${list.id}-${at}` });
    option.dataset.name = name;
    option.append(name, Object.assign(document.createElement("span"), { className: "meta", textContent: hint }));
    return option;
  }

  async function offer() {
    const query = typed();
    if (query === undefined) return close();
    const answer = await fetch(`${url}?q=${encodeURIComponent(query)}`).then((r) => r.json()).catch(() => null);
    if (query !== typed()) return;
    if (!answer?.names?.length) return close();
    list.replaceChildren(...answer.names.map(optionFor));
    list.dataset.query = query;
    list.hidden = false;
    select(0);
    if (field.matches("textarea")) {
      const { left, top } = placeOf(field, field.selectionEnd - query.length);
      list.style.left = `${Math.max(Math.min(left, field.clientWidth - list.offsetWidth), 0)}px`;
      list.style.top = `${field.offsetTop + top + 4}px`;
    }
  }

  field.addEventListener("input", offer);
  field.addEventListener("blur", close);
  field.addEventListener("click", close);
  field.addEventListener("keydown", async (event) => {
    if (list.hidden || event.isComposing || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && !["Enter", "Tab", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (step) return select(current + step);
    if (event.key === "Escape") return close();
    // A quick typist is ahead of the list, and means the name that is about to be first.
    if (list.dataset.query !== typed()) await offer();
    if (!list.hidden) accept(list.children[current]);
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    const option = event.target.closest("li");
    if (option) accept(option);
  });
}
