// Keeps a draft of a form on the server, about once a second, and brings it back.
//
// A form whose rows are added by a script listens for "draft:restoring", adds the rows that
// detail.values calls for, and passes any promise to detail.waitFor. "draft:restored" follows.
import { post } from "../js/requests.js";
import { areSame, asPairs, fill, initialValuesOf, valuesOf } from "./fields.js";

const PAUSE = 1000;
const RETRY = 5000;
// A browser sends no more than 64 KiB from a page that is closing.
const PARTING_BYTES = 50_000;
// These travel with a draft, so that it is as stale, or as used, as the form that it was typed in.
const STAMPS = ["once", "seen", "based_on"];

export class Draft {
  saving = null;
  isPaused = false;
  #isUnkept = false;
  #hasFailed = false;
  #timer = null;

  constructor(guard, form) {
    this.guard = guard;
    this.form = form;
    this.initial = "refused" in guard.dataset ? null : initialValuesOf(form);
    this.initialStamps = this.#hidden(STAMPS);
    this.storageKey = `draft:${guard.dataset.user}:${guard.dataset.autosave}`;
  }

  get isChanged() {
    return !areSame(valuesOf(this.form), this.initial);
  }

  /** Whether leaving now would lose something. */
  get isAtRisk() {
    if (this.isPaused || !(this.#isUnkept || this.saving)) return false;
    return this.#hasFailed || new Blob(asPairs(valuesOf(this.form)).flat()).size > PARTING_BYTES;
  }

  get snapshot() {
    return { ...valuesOf(this.form), ...this.#hidden([...STAMPS, "draft", "tab"]) };
  }

  /** `sent` is what the form held when it was sent from this place in the history. */
  async restore(sent) {
    const { kept, keptAs, refused } = this.guard.dataset;
    // This tab's own copy is the newer: a reload is answered before the old page has had its say.
    const own = JSON.parse(sessionStorage.getItem(this.storageKey));
    sessionStorage.removeItem(this.storageKey);
    if (refused !== undefined) return this.touch(0);
    const values = own ?? sent ?? (kept && !this.isChanged ? { ...JSON.parse(kept), draft: [keptAs] } : null);
    if (!values) return;
    const waits = [];
    this.#announce("draft:restoring", { values, waitFor: (promise) => waits.push(promise) });
    if (waits.length) await Promise.allSettled(waits);
    fill(this.form, values);
    this.#setHidden(values, ["draft", "tab", ...(this.isChanged ? STAMPS : [])]);
    this.#announce("draft:restored", { values });
    this.isPaused = values === sent;
    this.guard.querySelector("[data-restored]").hidden = this.isPaused || !this.isChanged;
    if (!this.isPaused && (own || !this.isChanged)) this.touch();
  }

  touch(delay = PAUSE) {
    this.#isUnkept = true;
    this.isPaused = false;
    this.#say("");
    this.#saveAfter(delay);
  }

  /** The page or the form is going away. */
  part() {
    if (this.isPaused) return;
    if (this.#isUnkept) this.#save({ keepalive: true });
    if (!this.isChanged) return sessionStorage.removeItem(this.storageKey);
    try {
      sessionStorage.setItem(this.storageKey, JSON.stringify(this.snapshot));
    } catch {
      // It is too long for the browser's store. The server has it.
    }
  }

  /** The server has saved the form and dropped its draft. */
  forget() {
    this.#isUnkept = false;
    this.#setHidden({ draft: [""] }, ["draft"]);
    this.guard.querySelector("[data-restored]").hidden = true;
    sessionStorage.removeItem(this.storageKey);
  }

  async discard() {
    this.isPaused = true;
    await this.saving;
    await post(this.guard.dataset.discard, asPairs(this.#hidden(["draft", "tab"])));
    this.forget();
    this.#setHidden(this.initialStamps, STAMPS);
  }

  #saveAfter(delay) {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      if (this.saving) this.#saveAfter(PAUSE);
      else if (this.#isUnkept && !this.isPaused) this.saving = this.#save().finally(() => (this.saving = null));
    }, delay);
  }

  async #save(options) {
    this.#isUnkept = false;
    const { autosave, discard } = this.guard.dataset;
    if (!this.isChanged) this.guard.querySelector("[data-restored]").hidden = true;
    try {
      if (!this.isChanged) return void (await post(discard, asPairs(this.#hidden(["draft", "tab"])), options));
      const answer = await (await post(autosave, asPairs(this.snapshot), options)).json();
      this.#setHidden({ draft: [answer.draft] }, ["draft"]);
      this.#hasFailed = false;
      if (this.#isUnkept) return; // more was typed meanwhile, and is not kept yet
      const next = answer.stale ? "This was changed elsewhere: Save will show you how." : "Save makes it canon.";
      this.#say(`Draft kept. ${next}`);
    } catch (error) {
      this.#isUnkept = this.#hasFailed = true;
      this.#say(`The draft is not kept. ${error.message}`);
      if (this.guard.isConnected) this.#saveAfter(RETRY);
    }
  }

  #hidden(names) {
    const fields = names.map((name) => this.guard.field(name)).filter(Boolean);
    return Object.fromEntries(fields.map((field) => [field.name, [field.value]]));
  }

  #setHidden(values, names) {
    for (const name of names) {
      const field = this.guard.field(name);
      if (field && values[name]) field.value = values[name][0];
    }
  }

  #announce(type, detail) {
    this.form.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));
  }

  #say(text) {
    const status = this.form.querySelector("[data-draft-status]");
    if (status) status.textContent = text;
  }
}
