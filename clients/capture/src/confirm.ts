// The page goes on living while the daemon thinks. An answer counts only if, in the page as it is
// now, each selector still matches the resolved node alone, and that node has not been rewritten.

import { parentNode, rootOf, selectAll, shadowRoot } from "./dom";
import { isVisible } from "./layout";
import { locatorFor } from "./locator";
import type { Confirmed, Path, Step } from "./protocol";
import type { Capture } from "./recorder";
import { Flag } from "./row";

export function confirm(capture: Capture | undefined, paths: Path[], withElements: boolean): Confirmed {
  if (!capture) return { fault: "the document was replaced" };
  const rewritten = withAncestors(capture.touched);
  const locators = [];
  const elements = [];
  for (const path of paths) {
    const found: Element[] = [];
    let root: Document | ShadowRoot | null = document;
    for (const step of path) {
      const row = capture.listing.rows[step.row];
      const matched: ArrayLike<Element> = root ? selectAll(root, step.selector) : [];
      if (matched.length !== 1) return { fault: `${step.selector} matches ${matched.length} elements` };
      if (!row || matched[0] !== row.node) return { fault: `${step.selector} matches another element` };
      if (!passesGuard(row.element, step)) return { fault: `${step.selector} fails its guard ${step.guard}` };
      if (row.flags & Flag.HasBox && !isVisible(row.element)) return { fault: `${step.selector} is no longer visible` };
      found.push(row.element);
      root = shadowRoot(row.element);
    }
    const element = found.at(-1);
    if (!element || rewritten.has(element)) return { fault: "the element has changed" };
    locators.push(locatorFor(path, found, capture.listing.shadowRoots.length > 0));
    elements.push(element);
  }
  return withElements ? { elements } : { locators };
}

/** A reference follows its node when a list is re-sorted, so a guard that passes is enough. */
export function holds(element: Element, path: Path): boolean {
  let current: Element | undefined = element;
  const guarded = path.some((step) => step.guard);
  for (const step of [...path].reverse()) {
    if (!current || !passesGuard(current, step)) return false;
    const root = rootOf(current);
    if (!guarded && ![...selectAll(root, step.selector)].includes(current)) return false;
    current = root instanceof ShadowRoot ? root.host : undefined;
  }
  return true;
}

function passesGuard(element: Element, { guard }: Step): boolean {
  return !guard || document.evaluate(guard, element, null, XPathResult.BOOLEAN_TYPE).booleanValue;
}

function withAncestors(nodes: Set<Node>): Set<Node> {
  const all = new Set<Node>();
  for (const start of nodes) {
    for (let node: Node | null = start; node && !all.has(node); node = parentNode(node)) all.add(node);
  }
  return all;
}
