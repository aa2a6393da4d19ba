import { expect, test } from "../support/fixtures";
import type { Locator } from "@playwright/test";
import { recorded } from "../support/programs";
import { card, finding, headline, link, menu, notice, table, visit } from "../support/screen";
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
  const expectHeadlineTold = async () => expect(tour).toContainText(await headline(page).innerText());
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

  await next("roles, which are like teams");
  await expectOutlined(card(page, "Every role on one scale"));
  await expectHeadlineTold();
  await next("75.6 CPU is allocated, and analytics holds");
  await expectOutlined(card(page, "Who holds it"));
  await expectHeadlineTold();
  await next("It must wait for an offer");
  await expectOutlined(card(page, "Who can be offered which agent"));
  await expectHeadlineTold();

  await next("jenkins", "ubuntu-22.4");
  await expectOutlined(card(page, "Constraints"));
  await expect(table(page, "Constraints")).toContainText("ubuntu-22.4");
  await next("ubuntu-22.04", "r.*", "7 match, 4 offerable");
  await expect(notice(page, "this is not real")).toContainText("4 agents gained");
  await next("An executor is", "batch", "reef", "runs no task");
  await expectOutlined(card(page, "Tasks and executors").filter({ hasText: "evaluator" }));
  await next("leaked, on db-4", "exposed to another framework, on db-3");
  await expectOutlined(card(page, "Reservations on their hosts"));
  await next("kafka", "8 CPU", "db-4");
  await expectOutlined(finding(page, "kafka is gone"));
  await next("nightly-report has held", "It was over");
  await expectOutlined(card(page, "Findings").filter({ hasText: "nightly-report" }));

  await next("10 frameworks have not come back: 6 whose", "marathon is back without its constraints");
  await expect(table(page, "Changes").getByRole("row", { name: /not known to|to not back/ })).toHaveCount(10);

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

test("on a phone, each stop scrolls its subject into view above the guide", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page, "/?tour=1");
  const tour = card(page, "Guided tour");
  const stops = Number(/of (\d+)/.exec(await tour.innerText())?.[1]);
  expect(stops).toBeGreaterThan(10);
  const pixelsInView = () =>
    tour.evaluate((guide) => {
      const cards = [...document.querySelectorAll("main :is(.card, article)")];
      const subject = cards.find((one) => getComputedStyle(one).outlineStyle === "solid")?.getBoundingClientRect();
      return subject ? Math.min(subject.bottom, guide.getBoundingClientRect().top) - Math.max(subject.top, 0) : 0;
    });
  for (let stop = 1; stop <= stops; stop++) {
    await expect(tour).toContainText(`stop ${stop} of`);
    await expect.poll(pixelsInView, `stop ${stop}`).toBeGreaterThan(100);
    await link(tour, stop < stops ? "Next" : "Finish").click();
  }
});
