// Marks what a backdrop covers. Hit tests are slow, so they run only when some positioned element
// fills the viewport. Such an element may also be a background or an application's shell, and an
// element is marked only on evidence: a wrong mark hides it from the user.

import { elementAtPoint } from "./dom";
import { Flag, Kind, type Row } from "./row";
import type { Tree } from "./tree";

const FILLS_VIEWPORT = 0.9;

export function markCovered(rows: Row[], tree: Tree): void {
  const viewport = new DOMRect(scrollX, scrollY, innerWidth, innerHeight);
  const boxed = rows.filter((row) => row.flags & Flag.HasBox);
  const hits = new Map<Row, Row | undefined>();
  const hitAt = (row: Row) => {
    if (!hits.has(row)) {
      const shown = overlap(row, viewport);
      const element =
        shown && elementAtPoint(shown.x - viewport.x + shown.width / 2, shown.y - viewport.y + shown.height / 2);
      hits.set(row, element ? tree.rowOf(element) : undefined);
    }
    return hits.get(row);
  };
  for (const row of boxed) if (isOverlay(row, viewport)) markUnder(row, boxed, hitAt);
}

function overlap(row: Row, area: DOMRect): DOMRect | null {
  const x = Math.max(row.x, area.x);
  const y = Math.max(row.y, area.y);
  const width = Math.min(row.x + row.width, area.right) - x;
  const height = Math.min(row.y + row.height, area.bottom) - y;
  return width > 0 && height > 0 ? new DOMRect(x, y, width, height) : null;
}

function isOverlay(row: Row, viewport: DOMRect): boolean {
  const fills = (box: { width: number; height: number } | null) =>
    box !== null && box.width >= FILLS_VIEWPORT * viewport.width && box.height >= FILLS_VIEWPORT * viewport.height;
  if (!fills(row) || !fills(overlap(row, viewport))) return false;
  return floats(row) && row.style.pointerEvents !== "none" && !row.style.zIndex.startsWith("-");
}

function floats(row: Row): boolean {
  return row.kind === Kind.Element && (row.style.position === "fixed" || row.style.position === "absolute");
}

function markUnder(overlay: Row, boxed: Row[], hitAt: (row: Row) => Row | undefined): void {
  const around = new Set<Row>();
  const keepClear = (row: Row) => row.closest((outer) => around.has(outer) || !around.add(outer));
  keepClear(overlay);
  const outside = boxed.filter((row) => !around.has(row) && !row.isWithin(overlay));

  // The layers that are drawn over the overlay, such as its dialog.
  const above = new Set<Row>();
  const struck = new Set<Row>();
  let backdrop = overlay.style.position === "fixed";
  for (const row of outside) {
    const hit = hitAt(row);
    if (!hit || (around.has(hit) && hit !== overlay)) continue;
    if (hit.isWithin(overlay)) {
      struck.add(row);
      continue;
    }
    const layer = outermostLayer(hit, around);
    // Content in the page's own flow lies over it, so nothing is known of what is out of view.
    if (!layer) backdrop = false;
    above.add(layer ?? hit);
  }
  if (struck.size === 0) return;
  above.forEach(keepClear);
  for (const row of backdrop ? outside : struck) {
    if (!around.has(row) && !row.closest((outer) => above.has(outer))) row.flags |= Flag.Covered;
  }
}

/** The floating element that lifts `hit` over the overlay: the outermost with a z-index, or else the nearest. */
function outermostLayer(hit: Row, around: Set<Row>): Row | null {
  let layer = null;
  for (let row: Row | null = hit; row && !around.has(row); row = row.flatParent) {
    if (floats(row) && (!layer || row.style.zIndex !== "auto")) layer = row;
  }
  return layer;
}
