// Asks before typing is lost. A form opts in with data-warn-unsaved, whose value is "unsaved" if
// the server has sent it back with what was typed.

const fieldsOf = (element) => [...element.querySelectorAll("textarea, input[type=text], input[type=file]")];

export const hasTyping = (element) => fieldsOf(element).some((field) => field.value !== field.defaultValue);

const isUnsaved = (form) => form.dataset.warnUnsaved === "unsaved" || hasTyping(form);
let submitted = null;

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-warn-unsaved]")) return;
  const discards = event.submitter?.name === "skip" && isUnsaved(form);
  if (discards && !confirm("Skip this step, and lose what you typed?")) event.preventDefault();
  submitted = event.defaultPrevented ? null : form;
});
for (const resumed of ["input", "pageshow"]) addEventListener(resumed, () => (submitted = null));

addEventListener("beforeunload", (event) => {
  const forms = [...document.querySelectorAll("form[data-warn-unsaved]")];
  if (forms.some((form) => form !== submitted && isUnsaved(form))) event.preventDefault();
});
