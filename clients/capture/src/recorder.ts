// Captures one document again and again, and remembers enough of the last captures to confirm answers about them.

import { Content } from "./content";
import { encodeDigest, encodePatch, type Pieces } from "./digest";
import { listFrames } from "./frames";
import { readLayout } from "./layout";
import { addNotes, relevant } from "./notes";
import { markCovered } from "./overlay";
import type { Captured, Version } from "./protocol";
import { type Listing, Tree } from "./tree";
import type { TypedValues } from "./typed";
import { Watch } from "./watch";
import { base64 } from "./wire";

/** Calls that run side by side each confirm against the capture that they resolved on. */
const KEPT_CAPTURES = 8;
/** A page that changes this often between captures is let go, and read anew when next asked. */
const MOST_MUTATIONS = 20_000;

export interface Capture {
  version: Version;
  listing: Listing;
  pieces: Pieces;
  /** The description that its notes are about, if any. */
  subject: string;
  /** The nodes whose text, children or attributes have changed since, apart from their styling. */
  touched: Set<Node>;
}

export class Recorder {
  readonly tree = new Tree();
  /** It stopped watching, so what it holds is out of date. */
  abandoned = false;
  private readonly content: Content;
  private readonly watch = new Watch((mutations) => this.note(mutations));
  private readonly captures: Capture[] = [];
  private readonly prefix = crypto.getRandomValues(new Uint32Array(2)).join("-");
  private serial = 0;
  private mutations = 0;

  constructor(private readonly typed: TypedValues) {
    this.content = new Content(typed);
  }

  get latest(): Capture | undefined {
    return this.captures.at(-1);
  }

  find(version: Version): Capture | undefined {
    return this.captures.find((capture) => capture.version === version);
  }

  flush(): void {
    this.watch.flush();
  }

  /** The latest capture, unless a change was noticed since. */
  unchanged(description: string): Capture | undefined {
    const { latest } = this;
    return latest?.subject === relevant(description, this.typed) && !this.watch.changedSince(latest.listing)
      ? latest
      : undefined;
  }

  capture(known: Version, fresh: boolean, description: string): Captured {
    const base = this.find(known);
    const { version, listing, pieces } = (fresh ? undefined : this.unchanged(description)) ?? this.read(description);
    const url = location.href.replace(/[?#].*/s, (rest) => this.typed.strip(rest, null));
    const frames = listFrames(listing.frames, description);
    if (version === known) return { version, url, frames };
    return { version, url, frames, whole: !base, patch: base64(encodePatch(base?.pieces ?? [], pieces)) };
  }

  private read(description: string): Capture {
    const listing = this.tree.list();
    this.typed.gather(listing);
    this.content.read(listing.rows);
    readLayout(listing, this.tree);
    markCovered(listing.rows, this.tree);
    const subject = relevant(description, this.typed);
    addNotes(listing, subject, this.typed, this.content.strings);
    const pieces = encodeDigest(listing, this.content.strings.bytes());
    this.watch.settle(listing);
    this.mutations = 0;
    const capture = { version: `${this.prefix}.${++this.serial}`, listing, pieces, subject, touched: new Set<Node>() };
    if (this.captures.push(capture) > KEPT_CAPTURES) this.captures.shift();
    return capture;
  }

  private note(mutations: MutationRecord[]): void {
    this.mutations += mutations.length;
    if (this.mutations > MOST_MUTATIONS) {
      this.watch.stop();
      this.captures.length = 0;
      this.abandoned = true;
      return;
    }
    for (const mutation of mutations) {
      this.tree.note(mutation);
      if (mutation.attributeName === "style" || mutation.attributeName === "class") continue;
      for (const capture of this.captures) capture.touched.add(mutation.target);
    }
  }
}
