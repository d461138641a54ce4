// Without this script the file still reads, as one long page.
const MOST_RESULTS = 50;
const box = document.querySelector("input");
const results = document.getElementById("results");
const contents = document.getElementById("contents");
const articles = [...document.querySelectorAll("article")];
const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").replace(/’/g, "'").toLowerCase();
let index;

function show(shown) {
  for (const part of [results, contents, ...articles]) part.hidden = part !== shown;
}

function showAddressed() {
  box.value = "";
  show(articles.find((article) => `#${article.id}` === location.hash) || contents);
  scrollTo(0, 0);
}

function entryOf(article) {
  const words = (selector) => article.querySelector(selector).textContent.replace(/\s+/g, " ");
  const [title, text] = [words("h1"), words(".text")];
  return { id: article.id, title, text, names: fold(`${title} ${words(".aliases")}`), folded: fold(text) };
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function resultOf(entry, words) {
  const link = element("a", entry.title);
  link.href = `#${entry.id}`;
  const start = Math.max(entry.folded.indexOf(words.find((word) => entry.folded.includes(word))) - 50, 0);
  const pieces = entry.text.slice(start, start + 180).split(/( )/).slice(start ? 2 : 0);
  const marked = pieces.map((it) => (words.some((word) => fold(it).includes(word)) ? element("mark", it) : it));
  const end = start + 180 < entry.text.length ? "…" : "";
  return element("div", element("h2", link), element("p", start ? "…" : "", ...marked, end));
}

function search() {
  const words = fold(box.value).split(/\s+/).filter(Boolean);
  if (!words.length) return showAddressed();
  index ||= articles.map(entryOf);
  const inNames = (entry) => words.filter((word) => entry.names.includes(word)).length;
  const found = index
    .filter((entry) => words.every((word) => entry.names.includes(word) || entry.folded.includes(word)))
    .sort((a, b) => inNames(b) - inNames(a));
  const count = element("p", found.length === 1 ? "1 page" : `${found.length || "No"} pages`);
  count.className = "meta";
  results.replaceChildren(count, ...found.slice(0, MOST_RESULTS).map((entry) => resultOf(entry, words)));
  show(results);
  scrollTo(0, 0);
}

box.hidden = false;
box.addEventListener("input", search);
addEventListener("hashchange", showAddressed);
addEventListener("click", (event) => {
  // A link to the page that is already addressed changes no hash.
  if (event.target.closest("a")?.getAttribute("href") === location.hash) showAddressed();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== box) {
    event.preventDefault();
    box.focus();
  }
});
showAddressed();
