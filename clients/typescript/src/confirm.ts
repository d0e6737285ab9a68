// Follows matches into the live page, which must still agree with the daemon.

import { isDeepStrictEqual } from "node:util";
import type { Locator } from "playwright-core";
import { PageChanged } from "./errors";
import type { Confirmed, Path, Step } from "./generated/protocol";
import type { Match } from "./generated/selectord/v1/resolution_pb";
import { run } from "./script";
import type { Snapshot } from "./snapshot";

/** A confirmation that came with the capture stands only if the daemon then answers at once. */
const EARLY_MILLISECONDS = 50;

export interface Found {
  locator: Locator;
  match: Match;
  /** The part of the way to it that lies in its own document. */
  hop: Hop;
}

/** The part of a match that lies in one document. */
export interface Hop {
  document: Snapshot;
  path: Path;
  locator: string;
}

/** A locator for each match, with at most one call to each document. Throws PageChanged. */
export async function confirm(snapshot: Snapshot, description: string, matches: Match[]): Promise<Found[]> {
  const routes = matches.map((match) => ({ match, hops: byDocument(snapshot, match) }));
  const all = routes.flatMap(({ hops }) => hops);
  const confirmIn = async (document: Snapshot) => {
    const hops = all.filter((hop) => hop.document === document);
    const paths = hops.map(({ path }) => path);
    const { fault, locators } =
      confirmedEarly(document, paths) ?? (await run(document.frame, "confirm", document.version, paths, false));
    if (!locators) throw new PageChanged(`the page changed after it was read: ${fault}`);
    document.answers.set(description, paths);
    hops.forEach((hop, index) => (hop.locator = locators[index] ?? ""));
  };
  await Promise.all([...new Set(all.map((hop) => hop.document))].map(confirmIn));
  return routes.map(({ match, hops: [first, ...rest] }) => ({
    match,
    hop: rest.at(-1) ?? first,
    locator: rest.reduce(
      (frame, hop) => frame.contentFrame().locator(hop.locator),
      snapshot.frame.locator(first.locator),
    ),
  }));
}

function confirmedEarly({ early }: Snapshot, paths: Path[]): Confirmed | undefined {
  const stands = early && performance.now() - early.time < EARLY_MILLISECONDS && isDeepStrictEqual(early.paths, paths);
  return stands ? early.confirmed : undefined;
}

function byDocument(snapshot: Snapshot, match: Match): [Hop, ...Hop[]] {
  const plain = ({ selector, row, guard }: Step) => ({ selector, row, guard });
  let hop: Hop = { document: snapshot, path: [], locator: "" };
  const hops: [Hop, ...Hop[]] = [hop];
  for (const step of match.path) {
    hop.path.push(plain(step));
    if (!step.frame) continue;
    const document = hop.document.children.get(step.row);
    if (!document) throw new PageChanged(`the frame ${step.selector} was not captured`);
    hops.push((hop = { document, path: [], locator: "" }));
  }
  hop.path.push(plain(match));
  return hops;
}
