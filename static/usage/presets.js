import { on } from "../js/app.js";

on("click", "[data-address]", ({ form, dataset }) => {
  if (form.elements.base_url.value !== dataset.address) form.elements.chat_model.value = dataset.model;
  form.elements.base_url.value = dataset.address;
  document.getElementById("advice").textContent = dataset.advice;
  form.elements.chat_model.select();
  form.dispatchEvent(new Event("change", { bubbles: true }));
});

on("htmx:beforeRequest", "[hx-target='#findings']", () => {
  document.getElementById("findings").textContent = "Testing. A local model can take a minute to load.";
});
