// Playwright drives only its own build of Firefox, so the installed one is driven by WebDriver BiDi.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { expect, test } from "./support/fixtures";
import { offerscope, recorded } from "./support/programs";

const SAYINGS = {
  "/": "83.9 stranded",
  "/findings": "kafka is gone",
  "/exclusions?framework=jenkins": "ubuntu-22.4",
  "/roles": "17 reserved and idle",
  "/agents": "db-3.example.com",
  "/tasks": "storefront",
  "/plan?hosts=web-2": "Effect on every framework",
  "/report": "If a part of it fails",
};

test.use({ source: "demo" });

test("the main pages and an export work in Firefox", async ({ baseURL }, info) => {
  const exported = info.outputPath("cluster.html");
  await offerscope("export", recorded("showcase"), "--output", exported);
  const executablePath = execFileSync("sh", ["-c", "command -v firefox || command -v firefox-esr"], {
    encoding: "utf8",
  });
  // With no name resolved, Firefox's own background requests go nowhere.
  const extraPrefsFirefox = { "network.dns.disabled": true };
  const firefox = await launch({ browser: "firefox", executablePath: executablePath.trim(), extraPrefsFirefox });
  try {
    const [page, errors] = [await firefox.newPage(), [] as unknown[]];
    await page.setViewport({ width: 1280, height: 800 });
    page.on("pageerror", (error) => void errors.push(error));
    const expectSays = async (address: string, words: string) => {
      await page.goto(address);
      await expect.poll(() => page.evaluate(() => document.body.innerText), address).toContain(words);
    };
    for (const [address, words] of Object.entries(SAYINGS)) await expectSays(`${baseURL}${address}`, words);
    await expectSays(`${baseURL}/timeline`, "nightly-report");

    await expectSays(pathToFileURL(exported).href, "83.9 stranded");
    await page.click('nav a[href$="/agents"]');
    await expect.poll(() => page.evaluate(() => document.querySelector("h1")?.innerText)).toBe("19 agents");
    expect(errors).toEqual([]);
  } finally {
    await firefox.close();
  }
});
