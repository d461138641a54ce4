// A form's fields as plain data, {name: [values]}, and back again.

const NEVER_KEPT = "button, [type=submit], [type=password], [type=file], [name=csrfmiddlewaretoken], form-guard *";
const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const fieldsOf = (form) => [...form.elements].filter((field) => field.name && !field.matches(NEVER_KEPT));

export function valuesOf(form) {
  const values = {};
  for (const field of fieldsOf(form)) {
    if (isTick(field) && !field.checked) continue;
    const chosen = field.selectedOptions ? [...field.selectedOptions] : [field];
    (values[field.name] ??= []).push(...chosen.map((it) => it.value));
  }
  return values;
}

/** What the server sent, whatever has been typed or put back by the browser since. */
export function initialValuesOf(form) {
  const copy = form.cloneNode(true);
  copy.reset();
  return valuesOf(copy);
}

export const areSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Fields that share a name are filled in order. Hidden ones stay the server's. */
export function fill(form, values) {
  const taken = {};
  for (const field of fieldsOf(form)) {
    const given = values[field.name] ?? [];
    if (isTick(field)) field.checked = given.includes(field.value);
    else if (field.type === "select-multiple") {
      for (const option of field.options) option.selected = given.includes(option.value);
    } else {
      const value = given[(taken[field.name] = (taken[field.name] ?? -1) + 1)];
      const isOffered = !field.options || [...field.options].some((option) => option.value === value);
      if (value !== undefined && isOffered && field.type !== "hidden") field.value = value;
    }
  }
}

export const asPairs = (values) => Object.entries(values).flatMap(([name, all]) => all.map((it) => [name, it]));
