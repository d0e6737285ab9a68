// The TypeScript client's side of measure.py, which gives it the job on standard input.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const clients = new URL("../../clients/", import.meta.url);
const { chromium } = createRequire(clients)("playwright-core");
const { find, Web } = createRequire(clients)("selectord");
const { cases, rounds, change, stay } = JSON.parse(readFileSync(0, "utf8"));

const browser = await chromium.launch({ executablePath: fileURLToPath(new URL("testing/chromium", clients)) });
const page = await browser.newPage();
const web = new Web(page);
for (const one of cases) {
  await page.goto(one.url);
  await page.evaluate(stay);
  const native = page.getByRole(one.role, { name: one.name, exact: true });
  const snapshot = () => page.locator("body").ariaSnapshot();
  const pairs = [
    ["find unchanged", () => find(page, one.description), "getByRole", () => native.count(), false],
    ["find changed", () => find(page, one.description), "ariaSnapshot", snapshot, true],
    ["read unchanged", () => web.read(), "ariaSnapshot", snapshot, false],
    ["read changed", () => web.read(), "ariaSnapshot", snapshot, true],
    ["guarded click", () => web.click(one.description), "getByRole click", () => native.click(), false],
  ];
  for (const [work, ours, peer, theirs, changes] of pairs) {
    const times = [[], []];
    for (let round = 0; round < rounds; round++) {
      for (const [side, call] of [ours, theirs].entries()) {
        if (changes) await page.evaluate(change);
        const start = performance.now();
        await call();
        times[side].push(performance.now() - start);
      }
    }
    console.log(JSON.stringify({ ...one, work, peer, times }));
  }
}
await browser.close();
