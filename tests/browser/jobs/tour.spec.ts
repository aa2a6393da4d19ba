import { expect, test } from "../support/fixtures";
import type { Locator } from "@playwright/test";
import { recorded } from "../support/programs";
import { card, finding, link, menu, notice, table, visit } from "../support/screen";
import { expectSays, gib, reach } from "./operator";

test.use({ source: "demo" });

test("job 12: show the cluster in five minutes", async ({ page }) => {
  await reach(page, link(page, "Take the five-minute tour"));
  const tour = card(page, "Guided tour");
  const next = async (...story: string[]) => {
    await link(tour, "Next").click();
    await expectSays(tour, ...story);
  };
  const expectOutlined = (part: Locator) => expect(part).toHaveCSS("outline-style", "solid");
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

  await expectOutlined(card(page, "CPU"));
  await expect(card(page, "Memory")).toHaveCSS("outline-style", "none");

  await next("jenkins", "ubuntu-22.4");
  await expectOutlined(card(page, "Constraints"));
  await expect(table(page, "Constraints")).toContainText("ubuntu-22.4");
  await next("ubuntu-22.04", "r.*", "7 match, 4 offerable");
  await expect(notice(page, "this is not real")).toContainText("4 agents gained");
  await next("batch", "reef", "runs no task");
  await expectOutlined(card(page, "Tasks and executors").filter({ hasText: "evaluator" }));
  await next("kafka", "8 CPU", "db-4");
  await expectOutlined(finding(page, "kafka is gone"));
  await next("cassandra", "hdfs-data-3");
  await expect(finding(page, "cassandra can be offered")).toBeVisible();
  await next("nightly-report has held", "It was over");
  await expectOutlined(card(page, "Findings").filter({ hasText: "nightly-report" }));

  await next("6 frameworks have not come back", "marathon is back without its constraints");
  await expect(table(page, "Changes")).toBeVisible();

  await next("The largest user is");
  await expectOutlined(card(page, "Who holds it"));

  await next("The report");
  await expectOutlined(card(page, "Most worth doing"));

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

test("a stop's text is not shown over another page", async ({ page }) => {
  await visit(page, "/?tour=1");
  await expect(card(page, "Guided tour")).toBeVisible();
  await menu(page, "Agents").click();
  await expect(card(page, "Guided tour")).toBeHidden();
  await link(page, "Back to the tour").click();
  await expect(card(page, "Guided tour")).toContainText("stop 1");
});

test("another cluster has a tour of its own", async ({ page, serve }) => {
  await visit(page, (await serve(recorded("offers"))).url);
  await expect(link(page, "Take the five-minute tour")).toBeHidden();
  await link(page, "Guided tour").click();
  const tour = card(page, "Guided tour");
  await expect(tour).toContainText("stop 1 of");
  const stops = Number(/of (\d+)/.exec(await tour.innerText())?.[1]);
  for (let stop = 2; stop <= stops; stop++) {
    await link(tour, "Next").click();
    await expect(tour).toContainText(`stop ${stop} of`);
    await expect(tour).not.toContainText(/jenkins|failover|has cleared/);
  }
  await expect(card(page, "Most worth doing")).toBeVisible();
});
