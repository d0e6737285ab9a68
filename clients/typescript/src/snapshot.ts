// Captures a page with its frames, and sends the daemon no more of it than has changed.

import { type DescMessage, fromBinary, type MessageInitShape, type MessageShape } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { Frame } from "playwright-core";
import type { Client, Method } from "./client";
import { DaemonError } from "./errors";
import type { Confirmed, FrameEntry, Path } from "./generated/protocol";
import {
  DigestPatchSchema,
  DomDigestSchema,
  FrameSchema,
  type PageSchema,
  type Splice,
} from "./generated/selectord/v1/page_pb";
import { childFrame, run, unlessInterrupted } from "./script";

/** One document at one moment. Its encoded DomDigest is `own` and then `tail`. */
export interface Snapshot {
  frame: Frame;
  version: string;
  url: string;
  own: Buffer;
  /** The version from which `splices` lead to this one. */
  base: string;
  splices: Splice[];
  /** The lasting id of each visible frame element, by row. */
  frameIds: Map<number, number>;
  /** The frames that were captured, by row. */
  children: Map<number, Snapshot>;
  tail: Buffer;
  /** By description, what was last confirmed. The next capture for that description confirms it again. */
  answers: Map<string, Path[]>;
  /** What this capture confirmed. */
  early?: { paths: Path[]; confirmed?: Confirmed; time: number };
}

interface Sent {
  client: Client;
  namespace: string;
  snapshot: Snapshot;
  digestId: string;
}

const NO_BYTES = Buffer.alloc(0);
const views = new WeakMap<Frame, View>();

/** What was last captured of one page, and what the daemon holds of it. */
export class View {
  #latest: Snapshot;
  #sent: Sent | undefined;

  private constructor(frame: Frame) {
    this.#latest = blank(frame);
  }

  static of(frame: Frame): View {
    const view = views.get(frame) ?? new View(frame);
    views.set(frame, view);
    return view;
  }

  async capture(fresh: boolean, description = ""): Promise<Snapshot> {
    return (this.#latest = await capture(this.#latest, fresh, description));
  }

  /** Makes a call whose request has a `page`, and whose reply has a `digestId`. */
  async send<Request extends DescMessage, Reply extends DescMessage>(
    client: Client,
    snapshot: Snapshot,
    method: Method<Request, Reply>,
    request: MessageInitShape<Request>,
  ): Promise<MessageShape<Reply>> {
    const { namespace } = client;
    const withPage = (sent?: Sent) => client.call(method, { ...request, namespace, page: difference(sent, snapshot) });
    const sent = this.#sent?.client === client && this.#sent.namespace === namespace ? this.#sent : undefined;
    const reply = await withPage(sent).catch((error: unknown) => {
      if (sent && error instanceof DaemonError && error.kind === "ERROR_KIND_DIGEST_EXPIRED") return withPage();
      throw error;
    });
    const { digestId } = reply as { digestId?: string };
    if (digestId) this.#sent = { client, namespace, snapshot, digestId };
    return reply;
  }
}

/** Each document, with the rows of the frame elements that lead to it. */
export function* walk(snapshot: Snapshot, rows: number[] = []): Generator<[number[], Snapshot]> {
  yield [rows, snapshot];
  for (const [row, child] of snapshot.children) yield* walk(child, [...rows, row]);
}

function blank(frame: Frame): Snapshot {
  return {
    frame,
    version: "",
    url: "",
    own: NO_BYTES,
    base: "",
    splices: [],
    frameIds: new Map(),
    children: new Map(),
    tail: NO_BYTES,
    answers: new Map(),
  };
}

async function capture(previous: Snapshot, fresh: boolean, description: string): Promise<Snapshot> {
  const expected = previous.answers.get(description) ?? [];
  const captured = await run(previous.frame, "capture", previous.version, fresh, expected, false, description);
  const { version, url, patch, whole, frames, paths = [], confirmed } = captured;
  const early = { paths, confirmed, time: performance.now() };
  const last = whole ? blank(previous.frame) : previous;
  let now = { ...last, url, early, frameIds: new Map(frames.map(([row, id]) => [row, id])) };
  if (patch !== undefined) {
    const { splices } = fromBinary(DigestPatchSchema, Buffer.from(patch, "base64"));
    now = { ...now, version, own: spliced(last.own, splices), base: last.version, splices };
  }

  const known = new Map([...last.children].map(([row, child]) => [last.frameIds.get(row), child]));
  const captureChild = async ([row, id, unchanged]: FrameEntry): Promise<[number, Snapshot]> => {
    const child = known.get(id) ?? blank(await childFrame(now.frame, version, row));
    const stale = fresh || !unchanged || unchanged !== child.version;
    return [row, stale ? await capture(child, fresh, description) : { ...child, early: undefined }];
  };
  // The daemon names a frame that is missing here as unseen.
  const reached = await Promise.all(frames.map((frame) => captureChild(frame).catch(unlessInterrupted)));
  const children = reached.filter((child) => child !== undefined);
  return { ...now, children: new Map(children), tail: Buffer.concat(children.map(encodeFrame)) };
}

function spliced(base: Buffer, splices: Splice[]): Buffer {
  const pieces = [];
  let position = 0;
  for (const { offset, removed, inserted } of splices) {
    pieces.push(base.subarray(position, offset), inserted);
    position = offset + removed;
  }
  return Buffer.concat([...pieces, base.subarray(position)]);
}

function encodeFrame([row, { own, tail }]: [number, Snapshot]): Uint8Array {
  const writer = new BinaryWriter().tag(DomDigestSchema.field.frames.number, WireType.LengthDelimited).fork();
  writer.tag(FrameSchema.field.owner.number, WireType.Varint).uint32(row);
  writer.tag(FrameSchema.field.digest.number, WireType.LengthDelimited).bytes(Buffer.concat([own, tail]));
  return writer.join().finish();
}

function difference(sent: Sent | undefined, now: Snapshot): MessageInitShape<typeof PageSchema> {
  const sameOwn = sent?.snapshot.own.equals(now.own);
  if (!sent || (!sameOwn && sent.snapshot.version !== now.base)) {
    return { source: { case: "patch", value: { splices: [{ inserted: Buffer.concat([now.own, now.tail]) }] } } };
  }
  const { own, tail } = sent.snapshot;
  const newTail = tail.equals(now.tail) ? [] : [{ offset: own.length, removed: tail.length, inserted: now.tail }];
  const splices = [...(sameOwn ? [] : now.splices), ...newTail];
  if (splices.length === 0) return { source: { case: "digestId", value: sent.digestId } };
  return { source: { case: "patch", value: { baseId: sent.digestId, splices } } };
}
