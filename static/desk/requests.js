import { csrfToken } from "../js/app.js";

/** Post fields as a form. A failure throws an error whose message is fit to show. */
export async function post(url, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const headers = { "X-CSRFToken": csrfToken() };
  const response = await fetch(url, { method: "POST", body, headers }).catch(() => null);
  if (response?.redirected) throw new Error("You are signed out. Sign in from another tab, then try again.");
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => null);
  throw new Error(refusal?.error ?? "Canonkeep is not answering.");
}

/** Replace part of a field's text, so that the browser's own undo still works. */
export function replaceText(field, start, end, text) {
  field.focus();
  field.setSelectionRange(start, end);
  if (!document.execCommand("insertText", false, text)) {
    field.setRangeText(text, start, end, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
