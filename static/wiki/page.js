// A reveal changes which parts differ from the page, so the page is drawn again.
document.addEventListener("revealed", () => {
  window.htmx.ajax("GET", location.href, { target: "#page", select: "#page", swap: "outerHTML" });
});
