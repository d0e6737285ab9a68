// Submits a form as a person would: validated, with its submit event and its button.

import { rootOf } from "./dom";

function formOf(element: Element): HTMLFormElement | null {
  if (element instanceof HTMLFormElement) return element;
  const form = "form" in element && element.form instanceof HTMLFormElement ? element.form : element.closest("form");
  const root = rootOf(element);
  return form ?? (root instanceof ShadowRoot ? formOf(root.host) : null);
}

function submitterOf(element: Element, form: HTMLFormElement): HTMLButtonElement | HTMLInputElement | null {
  const button = element instanceof HTMLButtonElement || element instanceof HTMLInputElement ? element : null;
  return button?.form === form && (button.type === "submit" || button.type === "image") ? button : null;
}

export function submitFault(element: Element): string {
  const form = formOf(element);
  if (!form) return "the element is not in a form";
  const unchecked = form.noValidate || submitterOf(element, form)?.formNoValidate;
  return unchecked || HTMLFormElement.prototype.checkValidity.call(form) ? "" : "the form has invalid fields";
}

export function submit(element: Element): void {
  const form = formOf(element);
  if (!form) throw new Error("the element is not in a form");
  HTMLFormElement.prototype.requestSubmit.call(form, submitterOf(element, form));
}
