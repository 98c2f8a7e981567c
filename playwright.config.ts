import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/playwright",
  forbidOnly: true,
  // A test that passes only at its second try is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  workers: 2,
  fullyParallel: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  projects: [
    { name: "test", testMatch: "*.spec.ts" },
    { name: "bench", testMatch: "*.bench.ts" },
  ],
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 850 },
    launchOptions: { executablePath: process.env.PHISCOPE_BROWSER },
  },
});
