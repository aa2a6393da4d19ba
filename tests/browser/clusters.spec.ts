// Several clusters in one server, who used what, and the master's own page.
import { writeFile } from "node:fs/promises";
import { expect, test } from "./support/fixtures";
import { recorded } from "./support/programs";
import { card, expectColumn, field, headline, link, main, notice, table, visit } from "./support/screen";

test("the front page shows each cluster, and finds a host in any", async ({ page, serve, master }, info) => {
  const file = info.outputPath("clusters.toml");
  const sources = { prod: master.url, old: recorded("rule-owed"), gone: "127.0.0.1:1" };
  const tables = Object.entries(sources).map(([name, source]) => `[clusters.${name}]\nsource = "${source}"\n`);
  await writeFile(file, tables.join(""));
  await page.goto((await serve("--clusters", file)).url);
  await expect(card(page, "prod")).toContainText(/19 agents.*24% of 310.*errors/);
  await expect(card(page, "gone")).toContainText("connection refused");
  await expect(headline(page)).toContainText("gone cannot be read");

  await field(page, "Search").fill("db-3");
  await expect(page.getByRole("search")).toContainText("could not be searched: gone");
  await page.getByRole("option", { name: /db-3.*in cluster prod/ }).click();
  await expect(page).toHaveURL(/\/c\/prod\/agents\/db-3/);
  await page.getByTitle("Switch to another cluster").click();
  await link(page, "All clusters").click();
  await expect(card(page, "old")).toContainText("saved data");
});

test("the master's page has the flags that differ, and why tasks are polled", async ({ page, live }) => {
  await visit(page, live.url);
  await link(page, "Why?").click();
  const flags = table(page, "Flags that differ from their defaults");
  await expectColumn(flags, "Flag").toEqual(["allocation_interval", "cluster", "domain", "hostname", "work_dir"]);
  await expect(card(page, "Our own reads")).toContainText(
    /polled, because the master answers SUBSCRIBE.*% of its time/,
  );
});

test.describe("the demo", () => {
  test.use({ source: "demo" });

  test("switches to the ordinary cluster on the same page, which sums its hours by team", async ({ page }) => {
    await visit(page, "/allocations");
    await page.getByTitle("Switch to another cluster").click();
    await link(page, "ordinary").click();
    await expect(page).toHaveURL(/\/c\/ordinary\/allocations$/);
    await expect(notice(page, "Its Marathon is a stand-in")).toBeVisible();
    await expect(headline(page)).toContainText("the largest user is team shop");
    await page.getByLabel("Sum by").selectOption("label:team");
    await expectColumn(table(page, "Who used what"), "Name").toContain("shop");

    await link(page, "Report").click();
    await expect(card(page, "Services at risk")).toContainText("/prod/");
    await expect(main(page)).toContainText("What each team held");
    await expect(main(page)).not.toContainText("must revive");
    await link(page, "Guided tour").click();
    await expect(card(page, "Guided tour")).toContainText("stop 1");
  });
});
