// Encodes a DomDigest, and the DigestPatch between two. The field numbers are those of page.proto.

import { Flag } from "./row";
import type { Listing } from "./tree";
import { Bytes } from "./wire";

const DIGEST = {
  strings: 1,
  depths: 2,
  flags: 3,
  names: 4,
  counts: 5,
  attributes: 6,
  boxes: 7,
  slots: 8,
  quirks: 10,
  viewport: 11,
};
const VIEWPORT = { width: 1, height: 2 };
const PATCH = { splices: 2 };
const SPLICE = { offset: 1, removed: 2, inserted: 3 };

/** An encoded digest in pieces, always equally many, so that each can be compared with its former self. */
export type Pieces = Uint8Array[];

export function encodeDigest({ rows, assignments }: Listing, strings: Uint8Array): Pieces {
  const column = (bytesPerRow: number) => new Bytes(bytesPerRow * rows.length + 8);
  const [depths, flags, names, counts] = [column(1), column(2), column(2), column(1)];
  const [attributes, boxes, slots] = [column(4), column(4), column(0)];
  for (const row of rows) {
    depths.varint(row.depth);
    flags.varint(row.flags);
    names.varint(row.name);
    counts.varint((row.attributes.length + row.notes.length) >> 1);
    for (const index of row.attributes) attributes.varint(index);
    for (const index of row.notes) attributes.varint(index);
    if (row.flags & Flag.HasBox) boxes.signed(row.x).signed(row.y).signed(row.width).signed(row.height);
  }
  for (const row of assignments) slots.varint(row);

  const pieces = [new Bytes().header(DIGEST.strings, strings.length).view(), strings];
  for (const [name, bytes] of Object.entries({ depths, flags, names, counts, attributes, boxes, slots })) {
    pieces.push(new Bytes().header(DIGEST[name as keyof typeof DIGEST], bytes.length).view(), bytes.view());
  }
  const viewport = new Bytes().number(VIEWPORT.width, innerWidth).number(VIEWPORT.height, innerHeight);
  const quirks = Number(document.compatMode === "BackCompat");
  pieces.push(new Bytes().number(DIGEST.quirks, quirks).delimited(DIGEST.viewport, viewport.view()).view());
  return pieces;
}

/** No bytes when the two are equal. */
export function encodePatch(before: Pieces, after: Pieces): Uint8Array {
  const patch = new Bytes();
  let offset = 0;
  after.forEach((piece, index) => {
    const old = before[index] ?? new Uint8Array();
    const shorter = Math.min(old.length, piece.length);
    // The string table grows in place.
    let head = old.buffer === piece.buffer ? shorter : 0;
    while (head < shorter && old[head] === piece[head]) head++;
    let tail = 0;
    while (head + tail < shorter && old[old.length - 1 - tail] === piece[piece.length - 1 - tail]) tail++;
    const removed = old.length - head - tail;
    const inserted = piece.subarray(head, piece.length - tail);
    if (removed > 0 || inserted.length > 0) {
      const splice = new Bytes().number(SPLICE.offset, offset + head).number(SPLICE.removed, removed);
      splice.header(SPLICE.inserted, inserted.length);
      patch
        .header(PATCH.splices, splice.length + inserted.length)
        .append(splice.view())
        .append(inserted);
    }
    offset += old.length;
  });
  return patch.view();
}
