// Reads names, attributes and text into the digest's string table.

import { DRIVERS_MARK, getAttributeNames } from "./dom";
import { Kind, type Row } from "./row";
import { holdsTypedValue, type TypedValues } from "./typed";
import { Bytes } from "./wire";

const LONGEST_DATA_URL = 2048;
const ADDRESSES = new Set(["href", "action", "formaction"]);
const SMALLEST_WASTE = 1 << 18;

/** Strings are only ever added, so that indexes hold from one capture to the next and patches stay small. */
export class StringTable {
  private readonly indexes = new Map<string, number>([["", 0]]);
  private readonly encoded = new Bytes();
  private pending = [""];
  private firstSize = 0;

  indexOf(text: string): number | undefined {
    return this.indexes.get(text);
  }

  add(text: string): number {
    let index = this.indexes.get(text);
    if (index === undefined) {
      this.indexes.set(text, (index = this.indexes.size));
      this.pending.push(text.includes("\0") ? text.replaceAll("\0", "\ufffd") : text);
    }
    return index;
  }

  bytes(): Uint8Array {
    this.encoded.append(new TextEncoder().encode(this.pending.join("\0")));
    this.pending = [""];
    this.firstSize ||= this.encoded.length;
    return this.encoded.view();
  }

  /** So much was added that most of it is probably no longer in use. */
  get wasteful(): boolean {
    return this.encoded.length > 3 * this.firstSize + SMALLEST_WASTE;
  }
}

export class Content {
  strings = new StringTable();
  private previous: StringTable | null = null;

  constructor(private readonly typed: TypedValues) {}

  read(rows: Row[]): void {
    if (this.strings.wasteful) [this.previous, this.strings] = [this.strings, new StringTable()];
    for (const row of rows) {
      if (!row.stale && !row.redacted && !this.previous) continue;
      row.stale = row.redacted = false;
      if (row.kind === Kind.Element) this.readElement(row);
      // The row stays in an editor, though empty, so that the tree keeps its shape.
      else if (row.kind === Kind.Text) row.name = row.sealed ? 0 : this.admit((row.node as Text).data, row, "");
    }
    this.previous = null;
  }

  private readElement(row: Row): void {
    row.name = this.strings.add(row.tag);
    row.attributes = [];
    row.generated = undefined;
    const withheld = [];
    for (const name of getAttributeNames.call(row.element)) {
      if (name === DRIVERS_MARK) continue;
      let value = row.attribute(name) ?? "";
      if (value.length > LONGEST_DATA_URL && value.startsWith("data:")) value = value.slice(0, LONGEST_DATA_URL);
      const index = holdsTypedValue(row, name) ? -1 : this.admit(value, row, name);
      if (index >= 0) row.attributes.push(this.strings.add(name), index);
      else withheld.push(name);
    }
    row.withheld = withheld.join(" ");
  }

  /** The index of the string without typed values; -1 for an attribute with one, since half a value matches nothing. */
  private admit(text: string, row: Row, attribute: string): number {
    const known = this.strings.indexOf(text);
    if (known !== undefined) return known;
    if (this.previous?.indexOf(text) !== undefined) return this.strings.add(text);
    const marked = ADDRESSES.has(attribute) ? this.typed.markParameters(text) : text;
    const clean = this.typed.strip(marked, row, attribute);
    if (clean === marked) {
      row.redacted ||= marked !== text;
      return this.strings.add(marked);
    }
    row.redacted = true;
    return attribute ? -1 : this.strings.add(clean);
  }
}
