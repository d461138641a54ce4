// Printing the sheet, copying a recap, and asking the model for prose.
import { on, toast } from "../js/app.js";
import { streamInto } from "../js/stream.js";

const editor = () => document.querySelector(".recap markdown-editor");

on("click", "[data-print]", () => print());

on("click", "[data-copy-recap]", async () => {
  try {
    await navigator.clipboard.writeText(editor().field.value);
  } catch {
    // A page that is served over plain HTTP has no clipboard API.
    editor().selectAll();
    if (!document.execCommand("copy")) return toast({ text: "Select the text, and copy it from there." });
  }
  toast({ text: "Copied." });
});

on("click", "[data-use]", (button) => editor().write(button.dataset.use));

on("click", "[data-prose]", async (button) => {
  button.disabled = true;
  await streamInto(document.getElementById("prose"), button.dataset.prose, { for: button.dataset.for });
  button.disabled = false;
});
