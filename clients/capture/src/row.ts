// The script's copy of one node. Rows outlive a capture, so that the next one reads only what changed.

import { getAttribute, localName, namespace } from "./dom";

/** NodeFlag in page.proto. */
export const enum Flag {
  Text = 1,
  ShadowRoot = 2,
  Hidden = 4,
  HasBox = 8,
  Covered = 16,
  Checked = 32,
  Selected = 64,
  Disabled = 128,
  Focused = 256,
  Pointer = 512,
  Modal = 1024,
  Foreign = 2048,
  Floating = 4096,
  OffCanvas = 8192,
  Animated = 16384,
}

export const enum Kind {
  Document,
  Element,
  Text,
  ShadowRoot,
}

const HTML = "http://www.w3.org/1999/xhtml";
const NO_ATTRIBUTES: number[] = [];

export class Row {
  /** Empty unless it is an element. */
  readonly tag: string;
  /** The flags that never change. */
  readonly nature: number;
  readonly custom: boolean;
  /** Null until read, and again once the node's children have changed. */
  children: Row[] | null = null;
  shadow: Row | null = null;
  /** The slot that shows it. */
  slot: Row | null = null;
  index = 0;
  depth = 0;

  /** Its text or attributes must be read again. */
  stale = true;
  /** A typed value was taken out of its text or attributes. */
  redacted = false;
  /** It is an editor, whose contents are typed. */
  editor = false;
  /** It is inside an editor. */
  sealed = false;
  name = 0;
  attributes = NO_ATTRIBUTES;
  /** Names and values that follow the attributes in the digest. */
  notes = NO_ATTRIBUTES;
  /** The names of the attributes that were left out for holding a typed value. */
  withheld = "";
  /** The text that its style gives it, once that was read. */
  generated: string | undefined;

  flags = 0;
  /** It has no box, and nothing inside it can have one. */
  unrendered = false;
  pointer = false;
  x = 0;
  y = 0;
  width = 0;
  height = 0;
  private computed: CSSStyleDeclaration | null = null;

  constructor(
    readonly node: Node,
    readonly kind: Kind,
    readonly parent: Row | null,
  ) {
    if (kind === Kind.Element) {
      this.tag = localName(node as Element);
      this.nature = namespace(node as Element) === HTML ? 0 : Flag.Foreign;
    } else {
      this.tag = "";
      this.nature = kind === Kind.Text ? Flag.Text : kind === Kind.ShadowRoot ? Flag.ShadowRoot : 0;
    }
    this.custom = this.tag.includes("-");
  }

  get element(): Element {
    return this.node as Element;
  }

  get style(): CSSStyleDeclaration {
    return (this.computed ??= getComputedStyle(this.element));
  }

  /** Its parent as the page is drawn. */
  get flatParent(): Row | null {
    return this.slot ?? this.parent;
  }

  attribute(name: string): string | null {
    return this.kind === Kind.Element ? getAttribute.call(this.element, name) : null;
  }

  /** This row or the nearest one around it, as the page is drawn, that passes the test. */
  closest(test: (row: Row) => boolean): Row | null {
    if (test(this)) return this;
    let row = this.flatParent;
    while (row && !test(row)) row = row.flatParent;
    return row;
  }

  isWithin(outer: Row): boolean {
    return this.closest((row) => row === outer) !== null;
  }
}
