#!/usr/bin/env node
// `npx selectord`: runs the binary.

import { spawn } from "node:child_process";
import { findBinary } from "./daemon";

function fail(error: unknown): void {
  console.error(`selectord: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 2;
}

try {
  const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
  child.on("error", fail).on("exit", (code) => (process.exitCode = code ?? 2));
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
} catch (error) {
  fail(error);
}
