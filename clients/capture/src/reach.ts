// What a click on an element's middle would hit. WebDriver's pointer actions lack this check, and Playwright's own
// refuses a checkbox that lies under its styled label.

import { elementAtPoint, parentNode } from "./dom";

export function reach(element: Element): boolean {
  return receiver(element) !== null;
}

export function isUnderLabel(element: Element): boolean {
  const styled = element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
  return styled && receiver(element) instanceof HTMLLabelElement;
}

/** The element or its label, whichever a click on its middle would go to. */
function receiver(element: Element): Node | null {
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const box = element.getClientRects()[0];
  if (!box) return null;
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  const hit = elementAtPoint(x, y);
  let interactive = false;
  for (let node: Node | null = hit; node; node = drawnParent(node)) {
    if (node === element || (node instanceof HTMLLabelElement && node.control === element && !interactive)) return node;
    // A link in a label takes the click for itself.
    interactive ||= node instanceof HTMLAnchorElement || node instanceof HTMLButtonElement;
  }
  // Slotted text is hit as its host, though it is drawn inside the element.
  return hit?.shadowRoot?.contains(element) && element.querySelector("slot") ? element : null;
}

export function drawnParent(node: Node): Node | null {
  return node instanceof ShadowRoot ? node.host : ((node as Element).assignedSlot ?? parentNode(node));
}
