// The page goes on living while the daemon thinks. An answer counts only if, in the page as it is
// now, each selector still matches the resolved node alone, and that node has not been rewritten.

import { parentNode, rootOf, selectAll, shadowRoot } from "./dom";
import { isVisible } from "./layout";
import { locatorFor } from "./locator";
import type { Confirmed, Path, Step } from "./protocol";
import type { Capture } from "./recorder";
import { Flag } from "./row";
import type { Tree } from "./tree";

export function confirm(capture: Capture | undefined, paths: Path[], withElements: boolean): Confirmed {
  if (!capture) return { fault: "the document was replaced" };
  const rewritten = withAncestors(capture.touched);
  const locators = [];
  const elements = [];
  for (const path of paths) {
    const found = follow(path);
    if (typeof found === "string") return { fault: found };
    for (const [index, step] of path.entries()) {
      const row = capture.listing.rows[step.row];
      if (!row || found[index] !== row.node) return { fault: `${step.selector} matches another element` };
      if (row.flags & Flag.HasBox && !isVisible(row)) return { fault: `${step.selector} is no longer visible` };
    }
    const element = found.at(-1);
    if (!element || rewritten.has(element)) return { fault: "the element has changed" };
    locators.push(locatorFor(path, found, capture.listing.shadowRoots.length > 0));
    elements.push(element);
  }
  return withElements ? { elements } : { locators };
}

/** The element of each step as the page is now, or why there is none. */
export function follow(path: Path): Element[] | string {
  const found: Element[] = [];
  let root: Document | ShadowRoot | null = document;
  for (const step of path) {
    const matched: ArrayLike<Element> = root ? selectAll(root, step.selector) : [];
    const element = matched[0];
    if (!element || matched.length > 1) return `${step.selector} matches ${matched.length} elements`;
    if (!passesGuard(element, step)) return `${step.selector} fails its guard ${step.guard}`;
    found.push(element);
    root = shadowRoot(element);
  }
  return found;
}

/** The path with the rows that its elements have in the latest capture. */
export function renumbered(path: Path, tree: Tree): Path {
  const found = follow(path);
  return path.map((step, index) => {
    const element = typeof found === "string" ? undefined : found[index];
    return { ...step, row: (element && tree.rowOf(element)?.index) ?? -1 };
  });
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
