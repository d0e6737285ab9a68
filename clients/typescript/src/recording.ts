// Records resolutions into a fixtures file that several processes may write at once.

import { randomUUID } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { lock } from "proper-lockfile";
import type { Client } from "./client";
import { readIfThere, replaceFile } from "./files";
import { AdminService, ExportFormat } from "./generated/selectord/v1/admin_pb";

const LOCKING = { realpath: false, retries: { retries: 200, minTimeout: 20, maxTimeout: 250 } };

/**
 * Moves a client to a fresh namespace that starts with what the file holds. The function that it
 * returns applies to the file what the recording changed, and keeps what others wrote meanwhile.
 */
export async function startRecording(client: Client, path: string): Promise<() => Promise<void>> {
  const load = async (namespace: string, lines: string[]) => {
    if (lines.length > 0) await client.call(AdminService.method.import, { namespace, contents: lines.join("") });
  };
  const dump = async (namespace: string) =>
    linesOf(
      (await client.call(AdminService.method.export, { filter: { namespace }, format: ExportFormat.FIXTURES }))
        .contents,
    );

  const [own, scratch] = [`record-${randomUUID()}`, `record-${randomUUID()}`];
  client.namespace = own;
  await load(own, linesOf(await readIfThere(path)));
  const seed = new Set(await dump(own));

  return async () => {
    const mine = new Set(await dump(own));
    await mkdir(dirname(path), { recursive: true });
    const release = await lock(path, LOCKING);
    try {
      const kept = linesOf(await readIfThere(path)).filter((line) => mine.has(line) || !seed.has(line));
      const added = [...mine].filter((line) => !seed.has(line));
      await load(scratch, kept);
      await load(scratch, added);
      await replaceFile(path, (await dump(scratch)).join(""), 0o644);
    } finally {
      await release();
    }
    for (const namespace of [own, scratch])
      await client.call(AdminService.method.clear, { filter: { namespace }, pins: true });
  };
}

function linesOf(text: string): string[] {
  return (text.match(/[^\r\n]+/g) ?? []).map((line) => `${line}\n`);
}
