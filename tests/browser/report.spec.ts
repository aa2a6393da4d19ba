import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "./support/fixtures";
import { offerscope, recorded, ROOT } from "./support/programs";
import { card, headline, main, visit } from "./support/screen";

test("the report gives the showcase's figures, and has no trend without a history", async ({ page }) => {
  await visit(page, "/report");
  await expect(headline(page)).toContainText("24% of its CPU");
  await expect(main(page)).toContainText("19 agents with 310 CPU");
  // 83.9 of 310 CPU, on 19 hosts.
  await expect(card(page, "What is spare or stranded")).toContainText("the CPU of 5.1 average hosts");
  await expect(card(page, "Most worth doing").getByRole("listitem")).toHaveCount(3);
  await expect(card(page, "If a part of it fails")).toContainText("tied to a volume");
  await expect(card(page, "The trend").or(card(page, "Really used"))).toHaveCount(0);
});

test("what a partial source cannot show is left out", async ({ page, serve }) => {
  await visit(page, `${(await serve(recorded("showcase/master/slaves.json"))).url}/report`);
  await expect(card(page, "CPU")).toContainText("of 310 allocated");
  await expect(card(page, "What is spare or stranded").or(card(page, "If a part of it fails"))).toHaveCount(0);
});

test("an export of a history has the report with its charts, on at most two pages", async ({ page, context }, info) => {
  const file = info.outputPath("cluster.html");
  await offerscope("export", path.join(ROOT, "public/demo"), "--output", file);
  await context.setOffline(true);
  await visit(page, `${pathToFileURL(file).href}#/report`);
  await expect(card(page, "The trend").getByRole("slider")).toHaveCount(2);
  await expect(card(page, "The trend")).toContainText("A forecast needs 7 days");
  await expect(card(page, "If a part of it fails")).toBeVisible();
  const pdf = await page.pdf({ format: "A4" });
  expect(pdf.toString("latin1").match(/\/Type\s*\/Page\b/g)?.length).toBeLessThanOrEqual(2);

  await page.emulateMedia({ media: "print" });
  const sizes = await main(page)
    .locator(":is(p, li, h2, span):visible")
    .evaluateAll((parts) => parts.map((part) => parseFloat(getComputedStyle(part).fontSize)));
  const NINE_POINTS = 12;
  expect(Math.min(...sizes)).toBe(NINE_POINTS);
});

test.describe("the overview", () => {
  test.use({ source: "demo" });

  test("shows the leader, the largest users, the trend and recent events", async ({ page }) => {
    await visit(page, "/");
    await expect(main(page)).toContainText(/The leading master is \S+:5050, elected \d+ min ago/);
    await expect(card(page, "Largest users")).toContainText("marathon");
    await expect(card(page, "Trend").getByRole("slider")).toHaveCount(2);
    await expect(card(page, "Recent events")).toContainText("nightly-report has been removed");
  });
});
