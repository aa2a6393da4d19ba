// usage: node read-overview.js URL SECONDS
// Keeps a dashboard's overview open for that long, and then prints what it leads with as JSON, for tests/lab/causes.py.
import { chromium } from "@playwright/test";
import { setTimeout as sleep } from "node:timers/promises";
import { WITHOUT_OMNIBOX, executablePath } from "../../bench/browser.js";

/** @param {import("@playwright/test").Locator} element */
const said = async (element) => (await element.allInnerTexts()).join(" ").replace(/\s+/g, " ").trim();

const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", WITHOUT_OMNIBOX];
const browser = await chromium.launch({ executablePath, args });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(process.argv[2]);
  const attention = page.getByRole("region", { name: "Needs attention", exact: true });
  await attention.waitFor();
  await sleep(Number(process.argv[3]) * 1000);
  const lead = {
    heading: await said(page.getByRole("heading", { level: 1 })),
    subheading: await said(page.locator("h1 + p")),
    first_entry: await said(attention.getByRole("listitem").first().getByRole("paragraph")),
  };
  console.log(JSON.stringify(lead));
} finally {
  await browser.close();
}
