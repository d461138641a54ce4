// What the library and the import page share: a drop zone, and an upload that shows its progress.
import { csrfToken } from "./app.js";

/** A drop anywhere on the page is for this form. `take` gets the drop's DataTransfer. */
export function onDrop(form, take) {
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    take(event.dataTransfer);
  });
}

/** Resolves with the ended request, whether or not it succeeded. fetch() reports no progress. */
export function upload(url, data, progress) {
  const xhr = new XMLHttpRequest();
  xhr.open("POST", url);
  xhr.setRequestHeader("X-CSRFToken", csrfToken());
  xhr.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  xhr.send(data);
  return new Promise((done) => (xhr.onloadend = () => done(xhr)));
}
