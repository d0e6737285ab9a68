// Marks what a backdrop covers. Hit tests are slow, so they run only when some positioned element
// fills the viewport. Such an element may also be a background or an application's shell, and an
// element is marked only on evidence: a wrong mark hides it from the user.

import { elementAtPoint } from "./dom";
import { Flag, Kind, type Row } from "./row";
import type { Tree } from "./tree";

const FILLS_VIEWPORT = 0.9;

/** Not a DOMRect, each of whose fields is a call into the browser. */
type Box = Pick<Row, "x" | "y" | "width" | "height">;

export function markCovered(rows: Row[], tree: Tree): void {
  const viewport = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
  const boxed = rows.filter((row) => row.flags & Flag.HasBox);
  // By point, since an element and its wrappers often share their middle.
  const hits = new Map<string, Row | undefined>();
  const hitAt = (row: Row) => {
    const shown = overlap(row, viewport);
    if (!shown) return undefined;
    const [x, y] = [shown.x - viewport.x + shown.width / 2, shown.y - viewport.y + shown.height / 2];
    const point = `${x} ${y}`;
    if (!hits.has(point)) {
      const element = elementAtPoint(x, y);
      hits.set(point, element ? tree.rowOf(element) : undefined);
    }
    return hits.get(point);
  };
  for (const row of boxed) if (isOverlay(row, viewport)) markUnder(row, boxed, hitAt);
}

function overlap(row: Row, area: Box): Box | null {
  const x = Math.max(row.x, area.x);
  const y = Math.max(row.y, area.y);
  const width = Math.min(row.x + row.width, area.x + area.width) - x;
  const height = Math.min(row.y + row.height, area.y + area.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

function isOverlay(row: Row, viewport: Box): boolean {
  const fills = (box: Box | null) =>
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
  const outside = boxed.filter((row) => !around.has(row));

  // The layers that are drawn over the overlay, such as its dialog.
  const above = new Set<Row>();
  const struck = new Set<Row>();
  let backdrop = overlay.style.position === "fixed";
  for (const row of outside) {
    const hit = hitAt(row);
    if (!hit || (around.has(hit) && hit !== overlay) || row.isWithin(overlay)) continue;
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
  above.add(overlay);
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
