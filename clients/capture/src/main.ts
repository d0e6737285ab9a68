// The script's entry. A client evaluates it once in each document and keeps `operations` under a symbol.

import { confirm, holds, renumbered } from "./confirm";
import { submit, submitFault } from "./form";
import { mask, unmask } from "./mask";
import type { Operations } from "./protocol";
import { isUnderLabel, reach } from "./reach";
import { Recorder } from "./recorder";
import { arm, disarm } from "./trap";
import { TypedValues } from "./typed";

const typed = new TypedValues();
let recorder: Recorder | undefined;

function current(): Recorder {
  recorder?.flush();
  if (!recorder || recorder.abandoned) recorder = new Recorder(typed);
  return recorder;
}

export const operations: Operations = {
  capture(known, fresh, expected, withElements, description) {
    const captured = current().capture(known, fresh, description.trim());
    if (expected.length === 0) return captured;
    const { latest, tree } = current();
    const paths = captured.version === known ? expected : expected.map((path) => renumbered(path, tree));
    const confirmed = confirm(latest, paths, withElements);
    return confirmed.fault ? captured : { ...captured, paths, confirmed };
  },
  unchanged(description) {
    const capture = current().unchanged(description);
    return capture?.listing.frames.length === 0 ? capture.version : "";
  },
  confirm: (version, paths, withElements) => confirm(current().find(version), paths, withElements),
  elementAt: (version, row) => current().find(version)?.listing.rows[row]?.element ?? null,
  addressOf(element) {
    const { latest, tree } = current();
    const row = tree.rowOf(element);
    return { version: latest?.version ?? "", row: row && latest?.listing.rows[row.index] === row ? row.index : -1 };
  },
  holds,
  reach,
  isUnderLabel,
  arm,
  disarm,
  submitFault,
  submit,
  mask(version, unseenFrames) {
    const capture = current().find(version);
    if (!capture) throw new Error("the document was replaced");
    mask(capture.listing, unseenFrames);
  },
  unmask,
};
