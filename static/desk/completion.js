// After `[[` in a one-line field, offers the campaign's names. The editor has its own list of them.
import { replaceText } from "./typing.js";

let lists = 0;

/** What has been typed of a link at the end of this text, if one is open there. */
export const openLinkIn = (text) => /\[\[([^[\]|\n]{0,80})$/.exec(text.slice(-82))?.[1];

export async function namesLike(url, typed) {
  const answer = await fetch(`${url}?q=${encodeURIComponent(typed)}`).then((r) => r.json()).catch(() => null);
  return answer?.names ?? [];
}

export function completeNames(field, url) {
  const list = Object.assign(document.createElement("ul"), { className: "completions", role: "listbox", hidden: true });
  list.id = `completions-${++lists}`;
  field.after(list);
  field.setAttribute("aria-controls", list.id);
  const typed = () => openLinkIn(field.value.slice(0, field.selectionEnd));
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
    const names = await namesLike(url, query);
    if (query !== typed()) return;
    if (!names.length) return close();
    list.replaceChildren(...names.map(optionFor));
    list.dataset.query = query;
    list.hidden = false;
    select(0);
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
