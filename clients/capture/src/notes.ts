// Notes: facts that only the page can check, sent as attributes whose names start with "::". See page.proto.

import type { StringTable } from "./content";
import { Flag, Kind, type Row } from "./row";
import type { Listing } from "./tree";
import type { TypedValues } from "./typed";

/** The elements that get a label from `::before` or `::after`. Reading it for all would slow a capture down. */
const LABELLED_BY_STYLE = new Set(["a", "button", "span", "label"]);
/** A quoted string, without the private characters of icon fonts. */
const GENERATED_TEXT = /^"([^"\p{Co}]+)"/u;
const XPATH = /^(xpath=|\(*\.{0,2}\/)/;

/** The description, if the digest depends on it; otherwise "", so that one capture serves many descriptions. */
export function relevant(description: string, typed: TypedValues): string {
  const readsValues = description.includes("[") || XPATH.test(description);
  return readsValues || typed.isMentionedIn(description) ? description : "";
}

export function addNotes(listing: Listing, description: string, typed: TypedValues, strings: StringTable): void {
  const matches = listing.rows.some((row) => row.withheld || row.redacted) ? matchesOf(description) : null;
  for (const row of listing.rows) {
    if (row.kind !== Kind.Element) continue;
    if (row.notes.length > 0) row.notes = [];
    const note = (name: string, value: string) => {
      if (value) row.notes = [...row.notes, strings.add(name), strings.add(value)];
    };
    note("::withheld", row.withheld);
    if (row.flags & Flag.HasBox && !row.sealed) note("::content", (row.generated ??= generatedText(row)));
    if (description) note("::echo", typed.echo(row, description));
    if (matches?.has(row.node)) note("::match", `+${description}`);
    else if (matches && row.node === document.documentElement) note("::match", description);
  }
}

function generatedText(row: Row): string {
  if (!LABELLED_BY_STYLE.has(row.tag) || row.node.hasChildNodes()) return "";
  const text = (pseudo: string) => GENERATED_TEXT.exec(getComputedStyle(row.element, pseudo).content)?.[1] ?? "";
  return (text("::before") + text("::after")).trim();
}

/** What the description matches in the live page, typed values included; null if it is no selector. */
function matchesOf(description: string): Set<Node> | null {
  try {
    if (!XPATH.test(description)) {
      return description.includes("[") ? new Set(document.querySelectorAll(description.replace(/^css=/, ""))) : null;
    }
    const path = description.replace(/^xpath=/, "");
    const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return new Set(Array.from({ length: result.snapshotLength }, (_, at) => result.snapshotItem(at) as Node));
  } catch {
    return null;
  }
}
