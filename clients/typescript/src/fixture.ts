// `@playwright/test` fixtures: `find`, `findAll` and `web`, record and replay, and heals in the report.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { test as base, type Locator } from "@playwright/test";
import { Client, type ClientOptions, type Listener, type Mode, setDefaultClient } from "./client";
import { SelectordError } from "./errors";
import { find, findAll, type FindOptions } from "./finder";
import { Source } from "./generated/selectord/v1/resolution_pb";
import { startRecording } from "./recording";
import { Web } from "./web";

export { expect } from "@playwright/test";

export interface SelectordOptions {
  /** $SELECTORD_TEST_MODE and $SELECTORD_TEST_FIXTURES override `mode` and `fixtures`. */
  selectord: Omit<ClientOptions, "mode"> & { mode?: Mode | "record" };
}

interface TestFixtures {
  find: (description: string, options?: FindOptions) => Promise<Locator>;
  findAll: (description: string, options?: FindOptions) => Promise<Locator[]>;
  web: Web;
  selectordHeals: undefined;
}

export const test = base.extend<TestFixtures, SelectordOptions & { selectordClient: Client }>({
  selectord: [{}, { scope: "worker", option: true }],

  selectordClient: [
    async ({ selectord }, use, { config }) => {
      const { SELECTORD_TEST_MODE, SELECTORD_TEST_FIXTURES } = process.env;
      const mode = (SELECTORD_TEST_MODE as Mode | "record" | undefined) || selectord.mode;
      const file =
        SELECTORD_TEST_FIXTURES ||
        resolve(dirname(config.configFile ?? "."), selectord.fixtures ?? "selectord-fixtures.jsonl");
      if (mode === "replay" && !existsSync(file)) {
        throw new SelectordError(`there is no ${file} to replay; run the tests with SELECTORD_TEST_MODE=record first`);
      }
      const client = new Client({
        ...selectord,
        mode: mode === "record" ? undefined : mode,
        fixtures: mode === "replay" ? file : undefined,
      });
      const save = mode === "record" ? await startRecording(client, file) : undefined;
      setDefaultClient(client);
      await use(client);
      await save?.();
      client.close();
    },
    { scope: "worker", auto: true },
  ],

  selectordHeals: [
    async ({ selectordClient }, use, { annotations }) => {
      const note: Listener = (description, { source, heal }) => {
        if (source !== Source.HEALED) return;
        annotations.push({
          type: "selectord heal",
          description: `"${description}" healed: ${heal?.before} is now ${heal?.after}`,
        });
      };
      selectordClient.listeners.add(note);
      await use(undefined);
      selectordClient.listeners.delete(note);
    },
    { auto: true },
  ],

  find: ({ page }, use) => use((description, options) => find(page, description, options)),
  findAll: ({ page }, use) => use((description, options) => findAll(page, description, options)),
  web: ({ page, selectordClient }, use) => use(new Web(page, selectordClient)),
});
