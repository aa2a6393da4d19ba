import { expect, test } from "../support/fixtures";
import { card, finding, headline, link, notice, table, visit } from "../support/screen";
import { expectSays, gib, reach } from "./operator";

test.use({ source: "demo" });

test("job 12: show the cluster in five minutes", async ({ page }) => {
  await reach(page, link(page, "Take the five-minute tour"));
  const tour = card(page, "Guided tour");
  const next = async (...story: string[]) => {
    await link(tour, "Next").click();
    await expectSays(tour, ...story);
  };
  await expect(page.getByRole("banner")).toContainText("Recording of");
  await expectSays(
    tour,
    "19 agents",
    "310 CPU",
    "11 frameworks",
    "22 tasks",
    "75.6 CPU (24%)",
    "150.5 CPU",
    "83.9 CPU",
  );
  await expect(card(page, "Memory")).toContainText(gib(1779712));
  await expect(card(page, "GPU")).toContainText("of 8 allocated");

  await next("jenkins");
  await expect(table(page, "Constraints")).toContainText("ubuntu-22.4");
  await next("ubuntu-22.04", "r.*", "7 match, 4 offerable");
  await expect(notice(page, "this is not real")).toContainText("4 agents gained");
  await next("batch", "reef", "runs no task");
  await expect(headline(page)).toContainText("batch is at its limit");
  await next("kafka", "8 CPU", "db-4");
  await expect(finding(page, "kafka is gone")).toBeVisible();
  await next("cassandra", "hdfs-data-3");
  await expect(finding(page, "cassandra can be offered")).toBeVisible();
  await next("6 frameworks have not come back", "marathon is back without its constraints");
  await expect(table(page, "Changes")).toBeVisible();

  await link(tour, "Finish").click();
  await expect(link(page, "Take the five-minute tour")).toBeVisible();
  await expect(tour).toBeHidden();
  await expect(notice(page, "the second recording")).toBeHidden();
});

test("the tour goes back, survives a reload, and can be left", async ({ page }) => {
  await visit(page, "/?tour=1");
  const tour = card(page, "Guided tour");
  await link(tour, "Next").click();
  await page.reload();
  await expect(tour).toContainText("stop 2");
  await link(tour, "Back").click();
  await expect(tour).toContainText("stop 1");
  await link(tour, "End the tour").click();
  await expect(tour).toBeHidden();
});

test("a real cluster has no tour", async ({ page, live }) => {
  await visit(page, `${live.url}/?tour=1`);
  await expect(page.getByText(/\btour\b/i)).toHaveCount(0);
});
