// A driver picks its element some frames before it presses the button, and a list can recycle that node in between.
// The trap checks the path again as the press arrives, and keeps from the page a click that has gone astray.

import { follow, holds } from "./confirm";
import type { Path, Sprung } from "./protocol";
import { drawnParent } from "./reach";

const EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

let listeners = new AbortController();
let sprung: Sprung = "";

export function arm(path: Path, milliseconds: number): void {
  disarm();
  let pressed: Element | undefined;
  const check = (event: Event) => {
    if (!event.isTrusted) return;
    if (!sprung && !pressed) {
      pressed = elementOf(path);
      if (!pressed || !goesTo(event, pressed)) sprung = "before the press";
    } else if (!sprung && pressed && event.type === "click") {
      if (goesTo(event, pressed) && wasRecycled(pressed, path)) sprung = "after the press";
      else listeners.abort();
    }
    if (!sprung) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // The time limit frees the page if the client dies.
  const signal = AbortSignal.any([listeners.signal, AbortSignal.timeout(Math.ceil(milliseconds))]);
  for (const name of EVENTS) addEventListener(name, check, { capture: true, signal });
}

export function disarm(): Sprung {
  const result = sprung;
  listeners.abort();
  [listeners, sprung] = [new AbortController(), ""];
  return result;
}

function elementOf(path: Path): Element | undefined {
  const found = follow(path);
  return typeof found === "string" ? undefined : found.at(-1);
}

/** A widget may answer the press by closing or by changing its classes, which is no reason to stop the click. */
function wasRecycled(pressed: Element, path: Path): boolean {
  if (!pressed.isConnected || holds(pressed, path)) return false;
  return path.some((step) => step.guard) || elementOf(path) !== undefined;
}

/** Its label counts, and so does what it lies in, since it may let clicks through. */
function goesTo(event: Event, element: Element): boolean {
  const route = event.composedPath();
  for (let node: Node | null = element; node; node = drawnParent(node)) if (node === route[0]) return true;
  return route.some((node) => node === element || (node instanceof HTMLLabelElement && node.control === element));
}
