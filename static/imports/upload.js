// The import page: whatever is chosen or dropped goes up as one file, and its preview opens.
import { errorOf, on } from "../js/app.js";
import { onDrop, upload } from "../js/uploads.js";
import { zip } from "./zip.js";

const form = document.querySelector(".dropzone");
const progress = form.querySelector("progress");
const problem = form.querySelector("[role=alert]");
const MOST_FILES = 50000;
const HIDDEN = /(^|\/)\./;
const TEMPLATE_SETTINGS = /\.obsidian\/(templates|plugins\/templater-obsidian\/data)\.json$/;
const RECORDING = /\.(mp3|mp4|m4a|ogg|wav|flac|webm|mkv|mov)$/i;

function fail(message) {
  progress.hidden = true;
  problem.hidden = false;
  problem.textContent = message;
}

function nameOf(paths) {
  const tops = [...new Set(paths.map((path) => path.split("/")[0]))].sort();
  return tops.length === 1 ? tops[0] : `${tops[0]} and ${tops.length - 1} more`;
}

async function send(chosen) {
  // A recording goes by name alone, to be listed as skipped.
  const entries = chosen
    .filter(([path]) => !HIDDEN.test(path) || TEMPLATE_SETTINGS.test(path))
    .map(([path, file]) => [path, RECORDING.test(path) ? new Blob() : file]);
  if (!entries.length) return fail("There are no files in that.");
  if (entries.length > MOST_FILES) return fail("That is more than 50,000 files. Import it in parts.");
  const size = entries.reduce((sum, [, file]) => sum + file.size, 0);
  if (size > Number(form.dataset.limit)) return fail(form.dataset.tooLarge);
  problem.hidden = true;
  progress.hidden = false;
  const isOneFile = entries.length === 1 && !entries[0][0].includes("/");
  const data = new FormData();
  data.set("file", isOneFile ? entries[0][1] : await zip(entries), nameOf(entries.map(([path]) => path)));
  const xhr = await upload(form.action, data, progress);
  if (xhr.status === 200) location.assign(JSON.parse(xhr.responseText).url);
  else fail(errorOf(xhr));
}

async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  if (entry.name.startsWith(".") && entry.name !== ".obsidian") return [];
  const reader = entry.createReader();
  const found = [];
  // A folder is listed a hundred entries at a time.
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) {
    found.push(await Promise.all(some.map(filesUnder)));
  }
  return found.flat(2);
}

const unreadable = () => fail("One of those files could not be read. Zip the folder, and choose the zip.");

on("change", ".dropzone input[type=file]", (picker) => {
  send([...picker.files].map((file) => [file.webkitRelativePath || file.name, file])).catch(unreadable);
  picker.value = "";
});
onDrop(form, ({ items }) => {
  const dropped = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  Promise.all(dropped.map(filesUnder)).then((found) => send(found.flat())).catch(unreadable);
});
