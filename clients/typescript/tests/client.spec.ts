import { existsSync } from "node:fs";
import { Client, DaemonUnavailable, find, SelectorService, Source } from "selectord";
import { expect, test } from "./site";

test("clients share one daemon, which exits when idle and comes back", async ({ page, site }, info) => {
  await page.goto(site.page("<button>Save</button>"));
  const clients = [1, 2, 3].map(() => new Client({ dataDir: info.outputPath("data"), idleExit: 1 }));
  await Promise.all(clients.map((client) => find(page, "Save button", { client })));
  await find(page, "Save button", { client: clients[0] });
  await expect.poll(() => existsSync(info.outputPath("data/address"))).toBe(false);

  const sources: Source[] = [];
  clients[0].listeners.add((_, { source }) => sources.push(source));
  await find(page, "Save button", { client: clients[0] });
  expect(sources).toEqual([Source.CACHE]);
});

test("a daemon that cannot start says why", async () => {
  const call = new Client({ config: test.info().outputPath("absent.toml") }).call(SelectorService.method.read, {});
  await expect(call).rejects.toThrow(DaemonUnavailable);
  await expect(call).rejects.toThrow(/absent\.toml/);
});
