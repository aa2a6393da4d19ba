import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures";
import { inflate } from "./support/programs";
import {
  button,
  card,
  copied,
  downloaded,
  drawn,
  expectColumn,
  expectPairs,
  expectRows,
  headline,
  link,
  menu,
  readColumns,
  saying,
  table,
  visit,
} from "./support/screen";

test("a filter on an attribute says why each row matched", async ({ page }) => {
  await visit(page, "/agents");
  await page.getByRole("searchbox").fill("os:ubuntu-20.04");
  await expectRows(table(page, "Agents"), "Host", "Matched").toEqual([
    ["web-7.example.com", saying("ubuntu-20.04")],
    ["web-8.example.com", saying("ubuntu-20.04")],
  ]);
  await page.getByRole("searchbox").fill("os:plan9");
  await expect(card(page, "Agents")).toContainText("Nothing matches “os:plan9”");
});

test("Copy hosts gives the rows on screen as plain lines", async ({ page }) => {
  await visit(page, "/agents?q=gpu-");
  expect(await copied(button(card(page, "Agents"), "Copy hosts"))).toBe("gpu-1.example.com\ngpu-2.example.com\n");
});

test("a CSV file has the filtered rows, and exact amounts", async ({ page }) => {
  await visit(page, "/reservations?q=kafka");
  expect(
    readFileSync(await downloaded(button(page, "CSV")), "utf8")
      .trim()
      .split(/\r?\n/),
  ).toEqual([saying("Agent,Role,Kind,Principal"), saying("db-4.example.com,streaming,", "kafka", "broker-0")]);
  await visit(page, "/agents?q=tiny-1");
  const csv = readFileSync(await downloaded(button(card(page, "Agents"), "CSV")), "utf8");
  expect(csv).toMatch(/CPU idle,CPU total,Memory idle \(MB\),Memory total \(MB\)/);
  expect(csv).toMatch(/^tiny-1\.example\.com,.*,0,[\d.]+,8,2048,/m);
});

test("allocations drill down to a task, and each level adds up to the one above", async ({ page }) => {
  await visit(page, "/allocations");
  const holders = table(page, "Allocations");
  const cpus = async () => new Map((await readColumns(holders, "Holder", "CPU")).map(([name, n]) => [name, Number(n)]));
  let whole = 75.6;
  for (const holder of ["batch", "spark-fine", undefined, undefined]) {
    const rows = await cpus();
    expect([...rows.values()].reduce((sum, one) => sum + one)).toBeCloseTo(whole, 3);
    const name = holder ?? [...rows.keys()][0];
    whole = rows.get(name) ?? NaN;
    await link(holders, name).first().click();
    await expect(headline(page)).toContainText(name);
    await expect(headline(page)).toContainText(`holds ${whole} CPU`);
    await drawn(page);
  }
  expect([...(await cpus()).values()].reduce((sum, one) => sum + one)).toBeCloseTo(whole, 3);
  await expectColumn(holders, "Holder").toContainEqual(saying("stage-"));
  await expectColumn(holders, "Kind").toContain("The executor's own resources");

  await link(page, "Whole cluster").click();
  await card(page, "Who holds it")
    .getByRole("option", { name: /^batch holds/ })
    .click();
  await expect(headline(page)).toContainText("batch holds 10 CPU");
});

test("tasks and executors are told apart, and add up to what is allocated", async ({ page }) => {
  await visit(page, "/allocations?list=tasks");
  const work = table(page, "Tasks and executors");
  await expectPairs(work, "Name", "Kind").toMatchObject({
    storefront: expect.stringMatching(/command/i),
    evaluator: expect.stringMatching(/no task/i),
    "stage-0": expect.stringMatching(/custom executor/i),
  });
  await expectColumn(work, "Kind").toContainEqual(expect.stringMatching(/\bpod\b/i));
  const cpus = (await readColumns(work, "CPU")).flat().map(Number);
  expect(cpus.reduce((sum, one) => sum + one)).toBeCloseTo(75.6, 3);
});

test("a long table scrolls to its last row, with few rows drawn", async ({ page, serve }, { outputDir }) => {
  await inflate(outputDir, 3800);
  await visit(page, (await serve(outputDir)).url);
  expect(await card(page, "Fleet").getByRole("link").count()).toBeLessThan(100);
  await menu(page, "Agents").click();
  await expect(headline(page)).toHaveText("3,800 agents");
  const rows = table(page, "Agents").getByRole("row");
  expect(await rows.count()).toBeLessThan(100);

  const hosts = (await copied(button(card(page, "Agents"), "Copy hosts"))).trim().split("\n");
  expect(new Set(hosts).size).toBe(3800);
  expect(hosts).toEqual(hosts.toSorted(new Intl.Collator("en", { numeric: true }).compare));
  await page.getByRole("group", { name: "Rows of Agents" }).press("End");
  await expect(link(page, hosts[3799])).toBeInViewport();
  await expect(rows.last()).toHaveAttribute("aria-rowindex", "3801");
  expect(await rows.count()).toBeLessThan(100);

  await page.getByRole("searchbox").fill(hosts[1234]);
  await expect(link(table(page, "Agents"), hosts[1234]).first()).toBeInViewport();
});

test("a count of frameworks leads to those counted", async ({ page }) => {
  await visit(page, "/frameworks");
  await link(page, "1 disconnected").click();
  await expectColumn(table(page, "Frameworks"), "State").toEqual(["Disconnected"]);
  await link(page, "Disconnected ×").click();
  await expectColumn(table(page, "Frameworks"), "State").toContain("Active");
});

test("Back returns to the same row of a long table", async ({ page, serve }, { outputDir }) => {
  await inflate(outputDir, 950);
  const { url } = await serve(outputDir);
  for (const [address, name] of [
    ["/agents", "Agents"],
    ["/allocations?list=tasks", "Tasks and executors"],
  ]) {
    await visit(page, url + address);
    const frame = page.getByRole("group", { name: `Rows of ${name}` });
    await frame.evaluate((frame) => frame.scrollTo(0, 8000));
    const opened = table(page, name).locator('[aria-rowindex="206"]').getByRole("link", { name: /\.c\d/ });
    await opened.click();
    await expect(card(page, "About")).toBeVisible();
    await page.goBack();
    await expect(opened).toBeInViewport();
    await expect(table(page, name).locator(":focus")).toHaveText(await opened.innerText());
    expect(await frame.evaluate((frame) => frame.scrollTop)).toBe(8000);
  }
});

test("a link that names columns by their headings still works", async ({ page }) => {
  await visit(page, "/agents?sort=-memory_total&columns=memory_total,reserved_for,zone");
  const heading = (name: string) => page.getByRole("columnheader", { name });
  await expect(heading("Memory total")).toHaveAttribute("aria-sort", "descending");
  await expect(heading("Reserved for")).toBeVisible();
  await expect(heading("Zone")).toHaveCount(0);
});
