// Django's two-box pickers, built on load, label an icon that has no role to carry a label.
addEventListener("load", () =>
  setTimeout(() => {
    for (const icon of document.querySelectorAll(".search-label-icon")) icon.setAttribute("role", "img");
  }),
);
