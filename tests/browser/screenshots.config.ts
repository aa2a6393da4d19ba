// `./dev screenshots` writes docs/images. With SCREENSHOTS=FOLDER it shoots every page and state there instead.
import { defineConfig } from "@playwright/test";
import suite from "../../playwright.config";

export default defineConfig({
  ...suite,
  testDir: ".",
  testMatch: "screenshots.spec.ts",
  testIgnore: [],
});
