import type { Locator, Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures";
import * as screen from "./support/screen";

const { button, card, expectPairs, link, mark, menu, picture, readColumns, table, visit } = screen;
const ROLES = "Every role on one scale";
const GRID = "Who can be offered which agent";

/** What the marks stand for, summed by the row of the table that each is part of. */
const sums = (drawn: Locator) =>
  drawn.locator("[data-value]").evaluateAll((marks) => {
    const sums: Record<string, number> = {};
    for (const { dataset } of marks) sums[dataset.row ?? ""] = (sums[dataset.row ?? ""] ?? 0) + Number(dataset.value);
    return sums;
  });

const fill = (shape: Locator) => shape.evaluate((shape) => getComputedStyle(shape).fill);
const hoverCard = (page: Page) => page.getByRole("main").getByRole("tooltip");

test("the bars of roles add up to their table", async ({ page }) => {
  await visit(page, "/roles");
  await expect(mark(page, ROLES, "Role batch: at its limit")).toBeVisible();
  const [drawn, rows] = [await sums(picture(page, ROLES)), table(page, "Roles")];
  const tops = (await readColumns(rows, "Role", "CPU allocated", "Reserved and idle")).filter(
    ([role]) => !role?.includes("/"),
  );
  expect(tops).toHaveLength(9);
  for (const [role, ...figures] of tops)
    expect(["allocated", "idle"].map((part) => (drawn[`${role} ${part}`] ?? 0) / 1000)).toEqual(figures.map(Number));
});

test("the treemap and the hosts add up to the table", async ({ page }) => {
  await visit(page, "/allocations");
  await expect(mark(page, "Where it runs", /^hdfs on db-1/)).toBeVisible();
  const groups = Object.entries(await sums(picture(page, "Who holds it")));
  const named = groups.filter(([name]) => !name.endsWith(" more"));
  expect(named.length).toBeGreaterThan(3);
  await expectPairs(table(page, "Allocations"), "Holder", "CPU").toMatchObject(
    Object.fromEntries(named.map(([name, sum]) => [name, String(sum / 1000)])),
  );
  const onHosts = Object.entries(await sums(picture(page, "Where it runs")));
  for (const marks of [groups, onHosts]) expect(marks.reduce((all, [, sum]) => all + sum, 0)).toBe(75_600);
});

test("each row of the grid has the table's counts", async ({ page }) => {
  await visit(page, "/exclusions");
  await expect(mark(page, GRID, /^jenkins in ci/)).toBeVisible();
  const drawn = await sums(picture(page, GRID));
  const rows = await readColumns(table(page, "Frameworks and roles"), "Framework", "Role", "Offerable", "Withheld");
  expect(rows).toHaveLength(12);
  for (const [framework, role, ...counts] of rows)
    expect(["offerable", "withheld"].map((one) => drawn[`${framework} ${role} ${one}`] ?? 0)).toEqual(
      counts.map(Number),
    );
});

test("a cell tells every reason, and opens them", async ({ page }) => {
  await visit(page, "/exclusions");
  const cell = mark(page, GRID, /^web-7 for jenkins in ci/);
  await cell.hover();
  await expect(hoverCard(page)).toContainText("ubuntu-22.4");
  await cell.click();
  await expect(card(page, "web-7.example.com")).toBeInViewport();
});

test("a leaked and an exposed reservation are marked, and come first", async ({ page }) => {
  await visit(page, "/reservations");
  const hosts = mark(page, "Reservations on their hosts", /^\S+\.example\.com: /);
  await expect(hosts.nth(0)).toHaveAccessibleName("db-4.example.com: leaked");
  await expect(hosts.nth(1)).toHaveAccessibleName("db-3.example.com: exposed");
  expect((await readColumns(table(page, "Reservations"), "Agent", "Trouble")).slice(0, 2)).toEqual([
    ["db-4", "Leaked"],
    ["db-3", "Exposed"],
  ]);
  await mark(page, "Reservations on their hosts", /^8 CPU reserved for streaming/).click();
  await expect(screen.finding(page, "kafka is gone")).toBeVisible();
});

test("a holder lights up on its hosts, and then leads to its tasks", async ({ page }) => {
  await visit(page, "/allocations");
  await mark(page, "Who holds it", /^hdfs in storage/).click();
  const lit = picture(page, "Where it runs").getByRole("option", { selected: true });
  await expect(lit).toHaveCount(2);
  await expect(lit.first()).toHaveAccessibleName("hdfs on db-1.example.com: 4 CPU");
  await page.reload();
  await lit.first().click();
  await screen.expectColumn(table(page, "Tasks and executors"), "Agent").toEqual(["db-1", "db-2"]);
});

test("a picture is one stop of the keyboard, with arrows, Enter and Escape", async ({ page }) => {
  await visit(page, "/roles");
  await button(card(page, ROLES), "Save as image").focus();
  await page.keyboard.press("Tab");
  await expect(picture(page, ROLES)).toBeFocused();
  await expect(hoverCard(page)).toContainText("Role batch: at its limit");
  await expect(async () => {
    await page.keyboard.press("ArrowDown");
    expect(await hoverCard(page).innerText()).toContain("Role web:");
  }).toPass({ intervals: [0] });
  await page.keyboard.press("Enter");
  await expect(mark(page, ROLES, /^Role web\/prod/)).toBeVisible();
  await expect(mark(page, ROLES, /^Role batch/)).toHaveCount(0);
  await page.keyboard.press("Escape");
  await expect(mark(page, ROLES, /^Role batch/)).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(link(page, "All reservations")).toBeFocused();
});

test("a role has one colour on every page", async ({ page }) => {
  await visit(page, "/roles");
  const swatch = (name: string) =>
    table(page, name)
      .getByRole("row", { name: /^storage/ })
      .locator("rect");
  const colour = await fill(mark(page, ROLES, /^hdfs: /).locator("path"));
  expect(await fill(swatch("Roles"))).toBe(colour);
  expect(await fill(mark(page, ROLES, /^reef: /).locator("path"))).not.toBe(colour);
  await menu(page, "Allocations").click();
  expect(await fill(swatch("Allocations"))).toBe(colour);
});

test("a picture holds still, and keeps its active mark, through a refresh", async ({ page, master, live }) => {
  await visit(page, `${live.url}/roles`);
  const analytics = mark(page, ROLES, /^Role analytics/);
  await analytics.hover();
  const before = await analytics.boundingBox();
  master.rename("spark-coarse", "spark-renamed");
  await expect(mark(page, ROLES, /^spark-renamed/)).toBeVisible();
  expect(await analytics.boundingBox()).toEqual(before);
  await expect(hoverCard(page)).toContainText("Role analytics");
});

test("a picture is saved as an image with its colours", async ({ page }) => {
  await visit(page, "/roles");
  const colour = await fill(mark(page, ROLES, /^spark-coarse/).locator("path"));
  const file = readFileSync(await screen.downloaded(button(card(page, ROLES), "Save as image")));
  const { width, pixels } = await page.evaluate(
    async ([bytes, colour]) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)], { type: "image/png" }));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      if (!pen) throw new Error("no canvas");
      pen.drawImage(image, 0, 0);
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
      const all = new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer);
      return { width: image.width, pixels: all.filter((pixel) => pixel === all[0]).length };
    },
    [[...file], colour] as const,
  );
  expect(width).toBeGreaterThan(2000);
  expect(pixels).toBeGreaterThan(10_000);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("a tap opens a sheet, which has the link", async ({ page }) => {
    await visit(page, "/roles");
    await mark(page, ROLES, /^Role batch/).tap();
    const sheet = page.getByRole("dialog", { name: "About this mark" });
    await expect(sheet).toContainText("10 of 10 CPU limit");
    await link(sheet, "Go").tap();
    await expect(screen.headline(page)).toContainText("Role batch is at");
  });

  test("a plan's effects and reasons are on the screen", async ({ page }) => {
    await visit(page, "/plan?hosts=web-2,db-3");
    for (const name of ["Effect on every framework", "What each framework loses"]) {
      const rows = page.getByRole("group", { name: `Rows of ${name}` });
      await expect(rows.locator(".badge").first()).toBeVisible();
      expect(await rows.evaluate((rows) => rows.scrollWidth - rows.clientWidth)).toBe(0);
    }
  });
});

test.describe("for a reader in India", () => {
  test.use({ timezoneId: "Asia/Kolkata", source: "demo" });

  test("times are in their zone until they switch to UTC, and a link names the same moment", async ({ page }) => {
    await visit(page, "/timeline?at=1s");
    const banner = card(page, "Past moment");
    const shown = async (zone: RegExp) => {
      await expect(banner).toContainText(zone);
      return /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/.exec(await banner.innerText())?.[0];
    };
    const [local, address] = [await shown(/ UTC\+5:30\./), page.url()];
    await button(page, "Show times in UTC").click();
    const utc = await shown(/ UTC\./);
    expect(Date.parse(`${local}+05:30`)).toBe(Date.parse(`${utc}Z`));
    expect(page.url()).toBe(address);

    await visit(page, `/timeline?at=${encodeURIComponent(`${local} UTC+5:30`)}`);
    expect(await shown(/ UTC\./)).toBe(utc);
    await expect(button(page, "Show times in UTC+5:30")).toBeVisible();
  });
});
