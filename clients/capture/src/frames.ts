// Lists the frames that a client must capture. Each costs it a call to the browser, so this spares it those it can.

import type { FrameEntry, Operations } from "./protocol";
import { Flag, type Row } from "./row";

/** The key under which each document's window holds the script. The bundle's wrapper defines it. */
declare const HOME: symbol;

const ids = new WeakMap<Node, number>();
let lastId = 0;

export function listFrames(frames: Row[], description: string): FrameEntry[] {
  return frames.filter(isShowing).map(({ index, node }) => {
    if (!ids.has(node)) ids.set(node, ++lastId);
    const inner = (node as HTMLIFrameElement).contentDocument?.defaultView as Record<symbol, Operations> | null;
    return [index, ids.get(node) ?? 0, inner?.[HOME]?.unchanged(description) ?? ""];
  });
}

function isShowing(row: Row): boolean {
  return (
    (row.flags & Flag.HasBox) !== 0 && row.width > 1 && row.height > 1 && !isUnloaded(row.node as HTMLIFrameElement)
  );
}

/** It still has the empty document that comes before its own: it is lazy, slow or blocked. */
function isUnloaded({ src, contentDocument }: HTMLIFrameElement): boolean {
  return (
    /^(?!about:|javascript:)./.test(src) && contentDocument?.URL === "about:blank" && !contentDocument.body?.firstChild
  );
}
