// Keeps the rows in step with the DOM, reading again only the nodes that a mutation named.

import { firstChild, nextSibling, nodeType, shadowRoot } from "./dom";
import { Kind, Row } from "./row";
import { isEditor } from "./typed";

const WITHOUT_TEXT = new Set(["script", "style", "noscript", "textarea", "iframe", "noembed", "noframes"]);
const CONTROLS = new Set(["button", "input", "select", "textarea", "option", "optgroup", "fieldset", "dialog"]);
/** What `attachShadow` accepts, besides custom elements. */
const HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

/** The rows of one capture in tree order, and the few that need a closer look. */
export class Listing {
  readonly rows: Row[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  readonly controls: Row[] = [];
  /** Editors, and the text inside them. */
  readonly edited: Row[] = [];
  readonly frames: Row[] = [];
  /** Elements that may yet attach a shadow root, which no observer reports. */
  readonly bareHosts: Row[] = [];
  readonly slots: Row[] = [];
  /** Pairs of rows: a light child, and its slot. */
  readonly assignments: number[] = [];
}

export class Tree {
  private readonly rows = new WeakMap<Node, Row>();
  private readonly root = new Row(document, Kind.Document, null);

  rowOf(node: Node): Row | undefined {
    return this.rows.get(node);
  }

  note(mutation: MutationRecord): void {
    const row = mutation.target === document ? this.root : this.rows.get(mutation.target);
    if (row && mutation.type === "childList") row.children = null;
    else if (row) row.stale = true;
    // Nobody watched these while they were out of the document.
    for (const node of mutation.addedNodes) this.rows.delete(node);
  }

  list(): Listing {
    const listing = new Listing();
    this.visit(this.root, 0, document.designMode === "on", listing);
    for (const slot of listing.slots) {
      for (const node of (slot.node as HTMLSlotElement).assignedNodes()) {
        const row = this.rows.get(node);
        if (!row || listing.rows[row.index] !== row) continue;
        row.slot = slot;
        listing.assignments.push(row.index, slot.index);
      }
    }
    return listing;
  }

  private visit(row: Row, depth: number, sealed: boolean, listing: Listing): void {
    row.index = listing.rows.push(row) - 1;
    row.depth = depth;
    row.slot = null;
    if (row.sealed !== sealed) {
      row.sealed = sealed;
      row.stale = true;
    }
    if (row.kind === Kind.Text) {
      if (sealed) listing.edited.push(row);
      return;
    }
    if (row.kind === Kind.Element) {
      if (row.stale) row.editor = isEditor(row);
      this.classify(row, listing);
      sealed ||= row.editor;
      if (row.shadow) {
        listing.shadowRoots.push(row.shadow.node as ShadowRoot);
        this.visit(row.shadow, depth + 1, sealed, listing);
      }
    }
    for (const child of (row.children ??= this.readChildren(row))) this.visit(child, depth + 1, sealed, listing);
  }

  private classify(row: Row, listing: Listing): void {
    if (row.nature !== 0) return;
    if (!row.shadow) {
      const shadow = shadowRoot(row.element);
      if (shadow) this.rows.set(shadow, (row.shadow = new Row(shadow, Kind.ShadowRoot, row)));
      else if (row.custom || HOSTS.has(row.tag)) listing.bareHosts.push(row);
    }
    if (row.editor) listing.edited.push(row);
    if (row.custom || CONTROLS.has(row.tag)) listing.controls.push(row);
    else if (row.tag === "slot") listing.slots.push(row);
    else if (row.tag === "iframe" || row.tag === "frame") listing.frames.push(row);
  }

  private readChildren(parent: Row): Row[] {
    const children: Row[] = [];
    for (let node = firstChild(parent.node); node; node = nextSibling(node)) {
      let row = this.rows.get(node);
      if (row?.parent !== parent) {
        const type = nodeType(node);
        if (type === Node.ELEMENT_NODE) row = new Row(node, Kind.Element, parent);
        else if (type === Node.TEXT_NODE && !WITHOUT_TEXT.has(parent.tag)) row = new Row(node, Kind.Text, parent);
        else continue;
        this.rows.set(node, row);
      }
      children.push(row);
    }
    return children;
  }
}
