// Printing the sheet, copying a recap, and asking the model for prose.
import { on, toast } from "../js/app.js";
import { streamInto } from "../js/stream.js";

const editor = () => document.querySelector(".recap textarea");

on("click", "[data-print]", () => print());

on("click", "[data-copy-recap]", async () => {
  try {
    await navigator.clipboard.writeText(editor().value);
  } catch {
    // A page that is served over plain HTTP has no clipboard API.
    editor().select();
    if (!document.execCommand("copy")) return toast({ text: "Select the text, and copy it from there." });
  }
  toast({ text: "Copied." });
});

on("click", "[data-use]", (button) => {
  editor().focus();
  editor().select();
  // Inserting, unlike assigning, can be undone.
  if (!document.execCommand("insertText", false, button.dataset.use)) editor().value = button.dataset.use;
});

on("click", "[data-prose]", async (button) => {
  button.disabled = true;
  await streamInto(document.getElementById("prose"), button.dataset.prose, { for: button.dataset.for });
  button.disabled = false;
});
