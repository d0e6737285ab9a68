// Tells whether the document may have changed since its last capture, without reading it again.

import { DRIVERS_MARK, shadowRoot } from "./dom";
import { choiceOf } from "./layout";
import { Flag } from "./row";
import type { Listing } from "./tree";

const EVENTS = [
  ...["input", "change", "focusin", "focusout", "pointerover", "pointerout", "scroll", "resize", "hashchange"],
  ...["toggle", "load", "slotchange", "transitionstart", "transitionend", "animationstart", "animationend"],
];
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

export class Watch {
  private readonly observer: MutationObserver;
  private readonly listeners = new AbortController();
  private readonly roots = new WeakSet<Node>();
  private stirred = true;
  private outline = "";

  constructor(private readonly onMutations: (mutations: MutationRecord[]) => void) {
    this.observer = new MutationObserver((mutations) => this.deliver(mutations));
    this.observer.observe(document, EVERYTHING);
    this.listen(window);
    this.listen(document);
  }

  /** Hands over the mutations that the observer has not reported yet. */
  flush(): void {
    this.deliver(this.observer.takeRecords());
  }

  /** The document is now as this listing has it. */
  settle(listing: Listing): void {
    for (const root of listing.shadowRoots) {
      if (this.roots.has(root)) continue;
      this.roots.add(root);
      this.observer.observe(root, EVERYTHING);
      this.listen(root);
    }
    this.stirred = false;
    this.outline = outline();
  }

  changedSince(listing: Listing): boolean {
    return (
      this.stirred ||
      this.outline !== outline() ||
      listing.bareHosts.some((row) => shadowRoot(row.element)) ||
      listing.controls.some((row) => choiceOf(row) !== (row.flags & (Flag.Checked | Flag.Selected)))
    );
  }

  stop(): void {
    this.observer.disconnect();
    this.listeners.abort();
  }

  private deliver(records: MutationRecord[]): void {
    const mutations = records.filter((record) => record.attributeName !== DRIVERS_MARK);
    if (mutations.length === 0) return;
    this.stirred = true;
    this.onMutations(mutations);
  }

  private listen(target: EventTarget): void {
    const stir = () => void (this.stirred = true);
    const options = { capture: true, passive: true, signal: this.listeners.signal };
    for (const event of EVENTS) target.addEventListener(event, stir, options);
  }
}

/** Scroll and resize events wait for the next frame, and a script's style sheets raise none. */
function outline(): string {
  const { styleSheets, adoptedStyleSheets, scrollingElement } = document;
  const sheets = styleSheets.length + adoptedStyleSheets.length;
  return [
    scrollX,
    scrollY,
    innerWidth,
    innerHeight,
    sheets,
    scrollingElement?.scrollHeight,
    document.designMode,
  ].join();
}
