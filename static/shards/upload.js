// Drag and drop on the library: files go up one at a time, each with its own progress.
import { csrfToken, errorOf } from "../js/app.js";

const form = document.querySelector(".dropzone");
const picker = form.querySelector("input[type=file]");
let queue = Promise.resolve();

function send(file, row) {
  const fail = (message) => {
    row.querySelector("progress").remove();
    row.classList.add("bad");
    row.append(`: ${message}`);
  };
  if (file.size > Number(form.dataset.limit)) return fail(form.dataset.tooLarge);
  const data = new FormData(form);
  data.set("file", file);
  const xhr = new XMLHttpRequest();
  xhr.open("POST", form.action);
  xhr.setRequestHeader("X-CSRFToken", csrfToken());
  xhr.upload.onprogress = ({ loaded, total }) => (row.querySelector("progress").value = loaded / total);
  xhr.send(data);
  return new Promise((done) => {
    xhr.onloadend = () => {
      if (xhr.status === 200) row.remove();
      else fail(errorOf(xhr));
      htmx.trigger(document.body, "uploaded");
      done();
    };
  });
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
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("over");
  add([...event.dataTransfer.files]);
});
