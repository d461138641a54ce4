// Whether anything has been typed in an element since the server sent it.

const fieldsOf = (element) => [...element.querySelectorAll("textarea, input[type=text], input[type=file]")];

export const hasTyping = (element) => fieldsOf(element).some((field) => field.value !== field.defaultValue);
