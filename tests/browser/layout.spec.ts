// What matters is on the screen, on a small laptop and on a phone.
import type { Locator } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { inflate } from "./support/programs";
import { card, table, visit } from "./support/screen";

async function expectWhole(part: Locator) {
  await part.page().evaluate((top) => scrollBy(0, top - 200), (await part.boundingBox())?.y ?? 0);
  await expect(part).toBeInViewport({ ratio: 0.99 });
}

test.describe("at 1280 px", () => {
  test.use({ viewport: { width: 1280, height: 800 } });

  test("the totals of every resource are whole", async ({ page }) => {
    for (const address of ["/", "/agents/db-3.example.com"]) {
      await visit(page, address);
      await expectWhole(table(page, "Every resource").getByRole("row").nth(2).getByRole("cell").last());
    }
  });

  test("a long list of tasks shows their CPU and memory", async ({ page, serve }, { outputDir }) => {
    await inflate(outputDir, 190);
    await visit(page, `${(await serve(outputDir)).url}/allocations?list=tasks`);
    for (const name of ["CPU", "Memory"])
      await expectWhole(table(page, "Tasks and executors").getByRole("columnheader", { name }));
  });
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 700 }, source: "demo" });

  test("a change can be read without scrolling sideways", async ({ page }) => {
    await visit(page, "/changes?at=failover");
    const change = table(page, "Changes")
      .getByRole("cell", { name: /lost its constraints/ })
      .first();
    await expectWhole(change);
  });
});

for (const width of [375, 1280]) {
  test(`the Columns menu stays on a screen of ${width} px, and Escape closes it`, async ({ page }) => {
    await page.setViewportSize({ width, height: 700 });
    await visit(page, "/agents");
    const opener = card(page, "Agents").getByText("Columns", { exact: true });
    await opener.click();
    await expect(page.locator("details[open] > div")).toBeInViewport({ ratio: 0.99 });
    await page.getByRole("checkbox", { name: "Version" }).check();
    await page.keyboard.press("Escape");
    await expect(page.getByRole("checkbox", { name: "Version" })).toBeHidden();
    await expect(opener).toBeFocused();
  });
}
