// WebDriver's pointer actions go to a point, whatever is there. This is the check that they lack.

import { elementAtPoint, parentNode } from "./dom";

export function reach(element: Element): boolean {
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const box = element.getClientRects()[0];
  if (!box) return false;
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  for (let node: Node | null = elementAtPoint(x, y); node; node = drawnParent(node)) {
    if (node === element || (node instanceof HTMLLabelElement && node.control === element)) return true;
  }
  // Slotted text is hit as its host, though it is drawn inside the element.
  const hit = elementAtPoint(x, y);
  return hit?.shadowRoot?.contains(element) === true && element.querySelector("slot") !== null;
}

export function drawnParent(node: Node): Node | null {
  return node instanceof ShadowRoot ? node.host : ((node as Element).assignedSlot ?? parentNode(node));
}
