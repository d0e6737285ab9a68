// A user's suite, which fixture.spec.ts records and replays.

import { expect, test } from "selectord/test";

for (const name of process.env.BUTTONS?.split(",") ?? []) {
  test(name, async ({ page, find }) => {
    await page.goto(process.env.SHOP ?? "");
    await expect(await find(`${name} button`, { timeout: 0 })).toHaveId(name.split(" ")[0]);
  });
}
