// The timeline and time travel, on the demo's incident and on a master that changes.
import { pathToFileURL } from "node:url";
import { expect, test } from "./support/fixtures";
import { offerscope, recorded } from "./support/programs";
import { card, field, finding, headline, link, main, menu, openSection, notice, table, visit } from "./support/screen";

test.use({ source: "demo" });

test("a stall that has ended leads to the pages of its time", async ({ page }) => {
  await visit(page, "/timeline");
  const stall = card(page, "Findings").locator("[data-kind=offers_held]");
  await expect(stall).toContainText("nightly-report");
  await link(stall, /\d\d:\d\d:\d\d UTC/)
    .first()
    .click();
  const banner = card(page, "Past moment");
  await expect(banner).toContainText("This is the cluster as it was read at");
  await menu(page, "Findings").click();
  await expect(finding(page, /nightly-report/)).toContainText("Just before it");

  const before = await banner.innerText();
  await link(banner, "Next read").click();
  await expect(banner).not.toHaveText(before, { useInnerText: true });
  await link(banner, "Previous read").click();
  await expect(banner).toHaveText(before, { useInnerText: true });
  await link(banner, "Back to the last read").click();
  await expect(banner).toBeHidden();
  await expect(finding(page, "jenkins can be offered no agent")).toBeVisible();
  await expect(finding(page, /nightly-report/)).toHaveCount(0);
});

test("a finding names its cause, and Changes shows that change at its moment", async ({ page }) => {
  await visit(page, "/findings?kind=no_offers");
  const cause = finding(page, /jenkins/)
    .getByRole("definition")
    .filter({ hasText: "That is the cause" });
  await expect(cause).toContainText("ubuntu-22.4");
  await link(cause, /UTC/).click();
  await openSection(page, "Changes");
  await expect(table(page, "Changes")).toContainText("ubuntu-22.4");
  await expect(table(page, "Changes")).not.toContainText("nightly-report");
});

test("charts are read with the keyboard, and zoom on a drag", async ({ page }) => {
  await visit(page, "/timeline");
  const batch = page.getByRole("slider", { name: "batch" });
  await expect(batch).toHaveAttribute("aria-valuetext", /Limit 10$/);
  await batch.press("Home");
  await expect(batch).toHaveAttribute("aria-valuetext", /Limit 32$/);

  const [cpu, whole] = [page.getByRole("slider", { name: "CPU" }), await headline(page).innerText()];
  await cpu.dragTo(cpu, { sourcePosition: { x: 20, y: 30 }, targetPosition: { x: 120, y: 30 } });
  await expect(headline(page)).toContainText("No finding began");
  await link(page, "Zoomed in ×").click();
  await expect(headline(page)).toHaveText(whole);
});

test("a role has its own charts and events", async ({ page }) => {
  await visit(page, "/roles/batch");
  await expect(card(page, "History").getByRole("slider", { name: "CPU" })).toBeVisible();
  await expect(card(page, "History").locator("[data-topic=quota]")).toContainText("to cpus:10");
});

test("what has gone can be searched for", async ({ page, master, live }) => {
  await visit(page, `${live.url}/roles/streaming`);
  await expect(card(page, "History")).toBeVisible();
  master.rename("streaming", "flowing");
  await link(page, "See it as it was then").click();
  await expect(headline(page)).toContainText("Role streaming");
  await visit(page, live.url);
  await field(page, "Search").fill("streaming");
  await page.getByRole("option").filter({ hasText: "was last seen" }).click();
  await expect(card(page, "Past moment")).toBeVisible();
});

test("a time that gives no read says so", async ({ page, guard }) => {
  guard.expect(/status of 40[04]/);
  await visit(page, "/agents?at=2001-01-01T00:00:00Z");
  await expect(main(page)).toContainText("has no read from before 2001-01-01");
  await visit(page, "/agents?at=teatime");
  await expect(notice(page, '"teatime" is not a time')).toBeVisible();
});

test("a time ago becomes the time of its read", async ({ page }) => {
  await visit(page, "/roles?at=1s");
  await expect(page).toHaveURL(/at=20\d\d-/);
});

test("a chosen topic with no changes can be cleared", async ({ page }) => {
  await visit(page, "/changes?topic=quota");
  await link(page, "quota 0").click();
  await expect(page).not.toHaveURL(/topic/);
});

test("a master that was away leaves a gap", async ({ page, master, live }) => {
  await visit(page, `${live.url}/timeline`);
  await expect(headline(page)).toContainText("observed");
  master.isDead = true;
  await expect(notice(page, "last good data")).toBeVisible();
  master.isDead = false;
  await expect(card(page, "Events")).toContainText("the master could not be read", { timeout: 60_000 });
  await expect(page.getByRole("slider", { name: "CPU" }).locator("[data-gap]")).toHaveCount(1);
});

test("an export of a history has its timeline", async ({ page }, about) => {
  const file = about.outputPath("incident.html");
  await offerscope("export", recorded("../fixtures/history-1"), "-o", file);
  await visit(page, `${pathToFileURL(file).href}#/timeline`);
  await expect(card(page, "Findings")).toContainText("nightly-report");
});

test("a click on the very start of a finding's bar opens a moment that has the finding", async ({ page }) => {
  await visit(page, "/timeline");
  const bar = card(page, "Findings").locator("[data-kind=offers_held] .bg-stranded").first();
  await bar.click({ position: { x: 1, y: 3 }, force: true });
  await expect(card(page, "Past moment")).toBeVisible();
  await menu(page, "Findings").click();
  await expect(finding(page, /nightly-report/)).toBeVisible();
});

test("the charts stay while the server is down", async ({ guard, live, page }) => {
  guard.expect(/ERR_/);
  await visit(page, `${live.url}/timeline`);
  const cpu = page.getByRole("slider", { name: "CPU" });
  await expect(cpu).toBeVisible();
  const failures = { count: 0 };
  page.on("requestfailed", (request) => (failures.count += Number(request.url().includes("/api/answer/timeline"))));
  await page.route("**/api/**", (route) => route.abort());
  await expect.poll(() => failures.count, { timeout: 20_000 }).toBeGreaterThan(1);
  await expect(notice(page, /last good data/)).toBeVisible();
  await expect(cpu).toBeVisible();
});
