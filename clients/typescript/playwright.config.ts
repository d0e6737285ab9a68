// Run these tests with `clients/test typescript`, which sets up the binary and the data directory.

import { join } from "node:path";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: process.env.SUITE ?? "tests",
  testIgnore: process.env.SUITE ? [] : ["**/suite/**"],
  fullyParallel: true,
  workers: 1,
  timeout: 60_000,
  reporter: "line",
  use: { launchOptions: { executablePath: join(__dirname, "../testing/chromium") } },
});
