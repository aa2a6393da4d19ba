import { defineConfig } from "@playwright/test";
import { WITHOUT_OMNIBOX, executablePath } from "./tests/bench/browser.js";

export default defineConfig({
  testDir: "tests/browser",
  testIgnore: "screenshots.spec.ts",
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // These only end a test that hangs. No test measures time.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath,
      args: [
        // A page that asks for another host fails its test, and the request goes nowhere.
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        WITHOUT_OMNIBOX,
      ],
    },
  },
});
