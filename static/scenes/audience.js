// The scene form's audience: it follows who is ticked, and is said in words.
import { on } from "../js/app.js";

const list = (people) => new Intl.ListFormat("en").format(people.map(({ name }) => name));

function castOf(form) {
  const rows = [...form.querySelectorAll(".cast-row")].map((row) => ({
    name: row.dataset.name,
    entity: row.dataset.entity,
    inParty: "inParty" in row.dataset,
    present: row.querySelector("[name=present]").checked,
    hasView: row.querySelector("[name=view]").value.trim() !== "",
  }));
  // One who is there under an alias is not absent under their own name.
  const isThere = (row) => rows.some((other) => other.present && other.entity === row.entity);
  return {
    readers: rows.filter((row) => row.present && !row.hasView),
    viewers: rows.filter((row) => row.hasView),
    absent: rows.filter((row) => row.inParty && !isThere(row)),
  };
}

function inWords(form) {
  const { readers, viewers, absent } = castOf(form);
  const away = absent.filter((row) => !row.hasView);
  const said = [];
  if (form.elements.audience.value === "party") {
    const others = readers.filter((row) => !row.inParty);
    said.push(`${list([{ name: "The whole party" }, ...others])} will read this.`);
    if (away.length) said.push(`That includes ${list(away)}, though not present.`);
  } else {
    said.push(readers.length ? `Only ${list(readers)} will read this.` : "Only you will read this.");
    if (away.length) said.push(`${list(away)} will not.`);
    said.push("It stays out of the party’s recap.");
  }
  if (viewers.length) said.push(`${list(viewers)} will get their own view instead.`);
  return said.join(" ");
}

function sayWhoReads(form) {
  const line = form.querySelector("[data-readers]");
  const words = inWords(form);
  if (line.textContent !== words) line.textContent = words;
}

// A tick widens the audience again only if it was a tick that narrowed it.
on("change", ".scene-form [data-in-party] [name=present]", ({ form, checked }) => {
  const { audience } = form.elements;
  const isSplit = castOf(form).absent.length > 0;
  if (!checked && isSplit && audience.value === "party") {
    audience.value = "present";
    form.dataset.narrowed = "";
  } else if (!isSplit && "narrowed" in form.dataset) audience.value = "party";
});
on("change", ".scene-form [name=audience]", ({ form }) => delete form.dataset.narrowed);
for (const event of ["change", "input", "draft:restored"]) on(event, ".scene-form", sayWhoReads);
document.querySelectorAll(".scene-form").forEach(sayWhoReads);
