// What only a browser knows: visibility, boxes and live state. Any change can alter these anywhere,
// so each capture reads them again, but never inside an element that is not rendered.

import { checkVisibility, focusedElement, getBoundingClientRect, matches } from "./dom";
import { Flag, Kind, type Row } from "./row";
import type { Listing, Tree } from "./tree";

interface Offset {
  x: number;
  y: number;
}

/** Anything smaller is a badge or an icon, not a menu, a dialog or a toast. */
const SMALLEST_LAYER = { width: 60, height: 20 };

/** `checkVisibility` takes twice as long when it is given the option to read the property itself. */
export function isVisible(row: Row): boolean {
  return checkVisibility.call(row.element) && row.style.visibility === "visible";
}

export function readLayout(listing: Listing, tree: Tree): void {
  const { scrollX, scrollY } = window;
  const panes = new Map<Row, Offset>();
  for (const row of listing.rows) {
    row.flags = row.nature;
    const parent = row.flatParent;
    if (!parent || row.kind === Kind.Text) continue;
    row.unrendered = parent.unrendered;
    row.pointer = parent.pointer;
    if (row.kind !== Kind.Element) continue;
    if (row.unrendered) row.flags |= Flag.Hidden;
    else if (row.tag === "option" || row.tag === "optgroup" || !isVisible(row)) readBoxless(row, parent);
    else readBox(row, scrollX, scrollY, panes);
  }
  for (const row of listing.controls) row.flags |= stateOf(row);
  const focused = focusedElement();
  const row = focused && tree.rowOf(focused);
  if (row) row.flags |= Flag.Focused;
}

/** The flags that a script can change without a mutation or an event. */
export function choiceOf(row: Row): number {
  if (row.tag === "input") return (row.node as HTMLInputElement).checked ? Flag.Checked : 0;
  return row.tag === "option" && (row.node as HTMLOptionElement).selected ? Flag.Selected : 0;
}

function stateOf(row: Row): number {
  if (row.tag === "dialog") return matches.call(row.element, ":modal") ? Flag.Modal : 0;
  return choiceOf(row) | (matches.call(row.element, ":disabled") ? Flag.Disabled : 0);
}

function readBoxless(row: Row, parent: Row): void {
  const { display } = row.style;
  const listed = (row.tag === "option" || row.tag === "optgroup") && parent.closest((outer) => outer.tag === "select");
  if (display === "contents" || (listed && display !== "none")) {
    if (row.style.visibility !== "visible" || isFolded(row, parent)) row.flags |= Flag.Hidden;
    return;
  }
  row.flags |= Flag.Hidden;
  // With `visibility: hidden` it is rendered, and what is inside it may show.
  row.unrendered = display === "none" || !checkVisibility.call(row.element);
}

/** `checkVisibility` cannot tell for an element without a box. */
function isFolded(row: Row, parent: Row): boolean {
  if (parent.shadow && !row.slot) return true;
  if (parent.kind !== Kind.Element) return false;
  if (parent.tag === "details") return row.tag !== "summary" && parent.attribute("open") === null;
  return (parent.flags & Flag.Hidden) !== 0 || parent.style.contentVisibility === "hidden";
}

function readBox(row: Row, scrollX: number, scrollY: number, panes: Map<Row, Offset>): void {
  const box = getBoundingClientRect.call(row.element);
  let x = box.x + scrollX;
  let y = box.y + scrollY;
  row.width = Math.ceil(box.width);
  row.height = Math.ceil(box.height);
  if ((x < 0 && x + row.width <= 0) || (y < 0 && y + row.height <= 0)) {
    // Scrolled out of a pane is not the same as placed off the page.
    const scrolled = scrolledBy(row.flatParent, panes);
    x += scrolled.x;
    y += scrolled.y;
  }
  row.x = Math.round(x) | 0;
  row.y = Math.round(y) | 0;
  row.flags |= Flag.HasBox;
  if (row.width >= SMALLEST_LAYER.width && row.height >= SMALLEST_LAYER.height) readPosition(row, box);
  else if (row.width > 0 && row.width === row.height && !row.node.hasChildNodes()) readAnimation(row);
  const pointer = row.style.cursor === "pointer";
  if (pointer && !row.pointer) row.flags |= Flag.Pointer;
  row.pointer = pointer;
}

function readPosition(row: Row, box: DOMRect): void {
  const { position } = row.style;
  if (position !== "fixed" && position !== "absolute") return;
  row.flags |= Flag.Floating;
  // No scrolling brings a fixed box into view.
  const isOutside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  if (position === "fixed" && isOutside && (row.element as HTMLElement).offsetParent === null) {
    row.flags |= Flag.OffCanvas;
  }
}

/** An empty square that never stops moving is a spinner, whatever its markup calls it. */
function readAnimation(row: Row): void {
  if (row.style.animationIterationCount === "infinite") row.flags |= Flag.Animated;
}

/** How far this row and the panes around it are scrolled, in sum. */
function scrolledBy(row: Row | null, known: Map<Row, Offset>): Offset {
  if (!row) return { x: 0, y: 0 };
  let offset = known.get(row);
  if (!offset) {
    offset = { ...scrolledBy(row.flatParent, known) };
    if (row.kind === Kind.Element && row.node !== document.scrollingElement) {
      offset.x += Number(row.element.scrollLeft) || 0;
      offset.y += Number(row.element.scrollTop) || 0;
    }
    known.set(row, offset);
  }
  return offset;
}
