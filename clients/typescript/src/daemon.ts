// Finds the `selectord` binary, and has it find or start the shared daemon.

import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { DaemonUnavailable } from "./errors";

const START_MILLISECONDS = 60_000;
const FILE = process.platform === "win32" ? "selectord.exe" : "selectord";

export interface Attachment {
  address: string;
  models: string[];
  withoutRanker: boolean;
}

/** $SELECTORD_BIN, or else the package's own binary, or else the one on PATH. */
export function findBinary(): string {
  const folders = [
    join(__dirname, "../native", `${process.platform}-${process.arch}`),
    ...(process.env.PATH ?? "").split(delimiter),
  ];
  const found =
    process.env.SELECTORD_BIN ||
    folders
      .filter(Boolean)
      .map((folder) => join(folder, FILE))
      // This package's own `selectord` command only forwards to the binary.
      .find(
        (file) =>
          existsSync(file) && !realpathSync(file).endsWith(".js") && !file.includes(join("node_modules", ".bin")),
      );
  if (!found)
    throw new DaemonUnavailable("no selectord binary: put it on PATH, or set SELECTORD_BIN or SELECTORD_ADDRESS");
  return found;
}

export async function attach(flags: string[]): Promise<Attachment> {
  const { stdout } = await promisify(execFile)(findBinary(), ["daemon", ...flags], {
    timeout: START_MILLISECONDS,
  }).catch((cause: Error & { stderr?: string }) => {
    throw new DaemonUnavailable(`the daemon did not start: ${cause.stderr?.trim() || cause.message}`, { cause });
  });
  return JSON.parse(stdout) as Attachment;
}
