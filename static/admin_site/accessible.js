// Django's two-box pickers, built on load, label an icon that has no role to carry a label.
addEventListener("load", () =>
  setTimeout(() => {
    for (const icon of document.querySelectorAll(".search-label-icon")) icon.setAttribute("role", "img");
  }),
);

// A date and its time share one label, which is tied to neither.
for (const field of document.querySelectorAll(".datetime input")) {
  const label = field.closest(".form-row").querySelector("label, legend").textContent;
  field.setAttribute("aria-label", `${label} ${field.matches(".vTimeField") ? "time" : "date"}`);
}
