// Record, replay and heals, in Playwright runs of their own.

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { JSONReport } from "@playwright/test/reporter";
import { expect, test } from "./site";

const BUTTONS = ["Save changes", "Print", "Share", "Archive"];
const HTML = [...BUTTONS, "Help"].map((name) => `<button id=${name.split(" ")[0]}>${name}</button>`).join("");

test("records, replays with four workers, and reports a heal", async ({ site }, info) => {
  test.slow();
  const fixtures = info.outputPath("fixtures.jsonl");
  const url = site.page(HTML);
  const run = (mode: string, workers: number, buttons: string[]) => {
    const env = {
      ...process.env,
      ...{ SUITE: "tests/suite", SHOP: url, BUTTONS: buttons.join() },
      ...{ SELECTORD_TEST_MODE: mode, SELECTORD_TEST_FIXTURES: fixtures, SELECTORD_DATA_DIR: info.outputPath(mode) },
    };
    const flags = ["test", `--workers=${workers}`, "--reporter=json", `--output=${info.outputPath("output")}`];
    return new Promise<JSONReport>((resolve) =>
      execFile("playwright", flags, { env, cwd: join(__dirname, "..") }, (_, report) => resolve(JSON.parse(report))),
    );
  };

  expect((await run("record", 2, BUTTONS)).stats).toMatchObject({ expected: 4, unexpected: 0 });
  const recorded = readFileSync(fixtures, "utf8");

  const replay = await run("replay", 4, [...BUTTONS, "Help"]);
  expect(replay.stats).toMatchObject({ expected: 4, unexpected: 1 });
  expect(replay.suites[0].specs.at(-1)?.tests[0].results[0].error?.message).toContain("ReplayMiss");
  expect(readFileSync(fixtures, "utf8")).toBe(recorded);

  site.page(HTML.replace("Save changes", "Save my changes"));
  const { annotations } = (await run("record", 1, BUTTONS.slice(0, 1))).suites[0].specs[0].tests[0];
  expect(annotations).toMatchObject([{ type: "selectord heal", description: expect.stringContaining("my changes") }]);
});
