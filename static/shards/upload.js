// Drag and drop on the library: files go up one at a time, each with its own progress.
import { errorOf } from "../js/app.js";
import { onDrop, upload } from "../js/uploads.js";

const form = document.querySelector(".dropzone");
const picker = form.querySelector("input[type=file]");
let queue = Promise.resolve();

async function send(file, row) {
  const fail = (message) => {
    row.querySelector("progress").remove();
    row.classList.add("bad");
    row.append(`: ${message}`);
  };
  if (file.size > Number(form.dataset.limit)) return fail(form.dataset.tooLarge);
  const data = new FormData(form);
  data.set("file", file);
  const xhr = await upload(form.action, data, row.querySelector("progress"));
  if (xhr.status === 200) row.remove();
  else fail(errorOf(xhr));
  htmx.trigger(document.body, "uploaded");
}

function add(files) {
  for (const file of files) {
    const row = document.createElement("li");
    row.className = "notice";
    row.append(file.name, document.createElement("progress"));
    document.getElementById("uploading").append(row);
    queue = queue.then(() => send(file, row));
  }
}

picker.addEventListener("change", () => {
  add([...picker.files]);
  picker.value = "";
});
onDrop(form, ({ files }) => add([...files]));
