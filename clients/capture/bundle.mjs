// Bundles the capture script, and writes it into both clients as two JavaScript functions of
// `[operation, ...arguments]`. `call` is short, and answers null in a document that lacks the script;
// `install` carries the script. Both wrap the operation's result in a list.

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const [{ text }] = buildSync({
  entryPoints: [path("src/main.ts")],
  bundle: true,
  minify: true,
  format: "iife",
  globalName: "bundle",
  target: "es2022",
  write: false,
}).outputFiles;

// Two versions of a client may drive one page.
const key = `Symbol.for("selectord ${createHash("sha256").update(text).digest("hex").slice(0, 8)}")`;
const home = `globalThis[${key}]`;
const run = `[${home}[request[0]](...request.slice(1)) ?? null]`;
const script = JSON.stringify({
  call: `(request) => ${home} ? ${run} : null`,
  install: `(request) => { ${home} ??= ((HOME) => { ${text}; return bundle.operations; })(${key}); return ${run}; }`,
});

writeFileSync(path("../python/src/selectord/capture.json"), script);
mkdirSync(path("../typescript/src/generated"), { recursive: true });
writeFileSync(path("../typescript/src/generated/script.ts"), `export const script = ${script};\n`);
copyFileSync(path("src/protocol.ts"), path("../typescript/src/generated/protocol.ts"));
