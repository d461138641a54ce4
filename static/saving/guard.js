// <form-guard>, which the tags `creates` and `edits` put in a form: its key, its draft, and the
// notice of a save that was held.
import { on, toast } from "../js/app.js";
import { Draft } from "./drafts.js";

const SECOND_PRESS = 5000;
const guards = () => [...document.querySelectorAll("form-guard")];
const guardOf = (element) => element.closest?.("form")?.querySelector("form-guard");
const cameBack = () => performance.getEntriesByType("navigation")[0]?.type === "back_forward";
let isLoaded = false;

class FormGuard extends HTMLElement {
  sentAt = -Infinity;

  connectedCallback() {
    if (this.form) return;
    this.form = this.closest("form");
    this.cameWithThePage = !isLoaded;
    if (this.dataset.autosave) this.draft = new Draft(this, this.form);
    if (isLoaded) this.draft?.restore();
  }

  disconnectedCallback() {
    this.draft?.part();
  }

  field(name) {
    return this.querySelector(`input[name=${name}]`);
  }

  get place() {
    return `form:${guards().indexOf(this)}`;
  }

  /** When a draft would not hold it all, or the form has data-warn-unsaved. */
  get asksBeforeLeaving() {
    const { draft, form } = this;
    if (!draft || draft.isPaused) return false;
    const hasFile = [...form.querySelectorAll("[type=file][name]")].some((field) => field.files.length);
    return hasFile || draft.isAtRisk || (form.matches("[data-warn-unsaved]") && draft.isChanged);
  }

  /** Back may fetch the page anew, with a new key. The history then has the form as it was sent. */
  noteSent(values) {
    if (this.cameWithThePage) history.replaceState({ ...history.state, [this.place]: values }, "");
  }

  start() {
    const noted = history.state?.[this.place];
    const sent = cameBack() ? noted : null;
    if (noted && !sent) this.noteSent(null);
    if (sent?.once) this.field("once").value = sent.once[0];
    this.draft?.restore(sent);
    this.querySelector("[role=alert]")?.focus();
  }

  send(submitter) {
    if (submitter?.name === "once" && submitter.value) this.field("once").value = submitter.value;
    this.noteSent(this.draft?.snapshot ?? { once: this.field("once") && [this.field("once").value] });
    // A button such as Skip leaves the page without saving, so its draft goes on being kept.
    if (this.draft && !submitter?.matches("[data-saves-nothing]")) this.draft.isPaused = true;
  }

  answered(xhr) {
    const header = (name) => xhr.getResponseHeader(name);
    if (header("HX-Redirect") || header("HX-Refresh")) return this.draft?.forget();
    if (header("X-Next-Key")) {
      if (this.field("once")) this.field("once").value = header("X-Next-Key");
      this.querySelector("[data-hold]").replaceChildren();
      this.noteSent(null);
      this.draft?.forget();
    }
    if (xhr.status === 409) this.showHold(JSON.parse(xhr.responseText).notice);
    // A form that was swapped for the answer has been saved, or has a successor with its words.
    xhr.addEventListener("loadend", () => this.isConnected && this.draft?.touch());
  }

  showHold(notice) {
    if (!notice) return;
    const slot = this.querySelector("[data-hold]");
    slot.innerHTML = notice;
    htmx.process(slot);
    slot.querySelector("[role=alert]").focus();
  }

  async discard(address) {
    if (this.draft?.isChanged && !confirm("Discard what you have not saved?")) return;
    try {
      await this.draft?.discard();
    } catch (error) {
      this.draft.touch();
      return toast({ text: error.message, problem: true });
    }
    this.noteSent(null);
    if (this.cameWithThePage) return location.replace(address || location.pathname + location.search);
    this.form.reset();
    // After a refusal the form no longer knows what is saved, so it must be opened again.
    if (this.matches("[data-refused], :has([role=alert])")) this.form.querySelector("[data-close], [data-cancel]")?.click();
  }
}

customElements.define("form-guard", FormGuard);
// By then every module has run, so a form's own script is listening.
addEventListener("DOMContentLoaded", () => {
  isLoaded = true;
  for (const guard of guards()) guard.start();
});

for (const type of ["input", "change"]) {
  on(type, "form:has(form-guard)", (form) => {
    guardOf(form).sentAt = -Infinity;
    guardOf(form).draft?.touch();
  });
}
on("click", "[data-discard-draft]", (button) => guardOf(button).discard(button.dataset.discardDraft));
// The second half of a double click must not answer a notice that the first half brought up.
on("click", "form:has(form-guard) button:not([type=button])", (_, event) => event.detail > 1 && event.preventDefault());

// A draft that is on its way must arrive first, or it would outlive the save. A form with
// data-sends-itself empties its own fields at once, and that drops its draft.
function holdBack(event) {
  const { target: form, submitter } = event;
  const draft = guardOf(form)?.draft;
  if (!draft?.saving || form.matches("[data-sends-itself]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  draft.waitingSubmit ??= draft.saving.then(() => {
    draft.waitingSubmit = null;
    form.requestSubmit(submitter);
  });
}
addEventListener("submit", holdBack, { capture: true });

addEventListener("submit", (event) => {
  const guard = guardOf(event.target);
  if (!guard || event.defaultPrevented) return;
  if (event.timeStamp - guard.sentAt < SECOND_PRESS) return event.preventDefault();
  guard.sentAt = event.timeStamp;
  guard.send(event.submitter);
});

document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr, requestConfig } }) => {
  const guard = guardOf(elt);
  if (!guard || requestConfig.verb !== "post" || !elt.matches("form, button")) return;
  guard.send(requestConfig.triggeringEvent?.submitter ?? elt);
  const answered = xhr.onload;
  xhr.onload = (event) => {
    guard.answered(xhr);
    answered.call(xhr, event);
  };
  for (const failure of ["error", "abort", "timeout"]) xhr.addEventListener(failure, () => guard.draft?.touch());
});

addEventListener("pagehide", () => guards().forEach((guard) => guard.draft?.part()));
addEventListener("pageshow", ({ persisted }) => {
  for (const guard of persisted ? guards() : []) {
    guard.sentAt = -Infinity;
    if (guard.draft) sessionStorage.removeItem(guard.draft.storageKey);
  }
});
addEventListener("beforeunload", (event) => guards().some((guard) => guard.asksBeforeLeaving) && event.preventDefault());
