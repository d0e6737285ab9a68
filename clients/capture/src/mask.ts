// Hides typed values from a screenshot. Animations need no change to the DOM, and no CSP forbids them.

import { Kind } from "./row";
import type { Listing } from "./tree";
import { isField } from "./typed";

/** Each would do alone; a page's `!important` can overrule any one of them. */
const PAINTED_OVER = { filter: "contrast(0)", backgroundColor: "gray", color: "transparent", textShadow: "none" };

let masks: Animation[] = [];

export function mask({ rows }: Listing, unseenFrames: number[]): void {
  unmask();
  for (const row of rows) {
    if (!(isField(row) || row.editor || row.sealed || row.redacted || unseenFrames.includes(row.index))) continue;
    const owner = row.closest((outer) => outer.kind === Kind.Element);
    if (owner)
      masks.push(Element.prototype.animate.call(owner.element, [PAINTED_OVER, PAINTED_OVER], { fill: "both" }));
  }
}

export function unmask(): void {
  for (const animation of masks) animation.cancel();
  masks = [];
}
