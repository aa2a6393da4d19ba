import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "./support/fixtures";
import { offerscope, recorded } from "./support/programs";
import {
  button,
  card,
  downloaded,
  drawn,
  expectNoSidewaysScroll,
  headline,
  link,
  main,
  openSection,
  table,
  visit,
} from "./support/screen";

test.use({ source: "awkward" });

const MARKUP = "</script><img src=x onerror=alert(1)>";

async function expectOnlyText(page: Page) {
  await drawn(page);
  await expect(page.locator("img, b, main script, [href^='javascript:']")).toHaveCount(0);
  await expect(page.locator("body")).not.toContainText("hunter2");
}

/** Follows the first link of every row, and reloads what it leads to. */
async function followEach(page: Page, section: string) {
  await openSection(page, section);
  const links = table(page, section).locator("td:first-child").getByRole("link");
  await expect(links.first()).toBeVisible();
  const addresses = new Set<string>();
  for (const one of await links.all()) {
    await one.click();
    await page.reload();
    await expectOnlyText(page);
    await expect(card(page, /^(About|Resources)$/)).toBeVisible();
    addresses.add(page.url());
    await page.goBack();
  }
  await expect(links).toHaveCount(addresses.size);
}

for (const section of ["Agents", "Frameworks", "Roles"]) {
  test(`${section} stay text, and each has a link of its own that works`, async ({ page }) => {
    await visit(page, "/");
    await expect(page.getByRole("banner")).toContainText(MARKUP);
    await expectOnlyText(page);
    await followEach(page, section);
  });
}

test("long hostile names fit a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  for (const address of ["/", "/findings", "/exclusions", "/reservations", "/allocations?list=tasks", "/agents/sets"]) {
    await visit(page, address);
    await expectOnlyText(page);
    await expectNoSidewaysScroll(page);
  }
});

for (const name of ["50%25 done? #1 + a&b=c", "../up/../and//over/", ".."]) {
  test(`a framework named ${name} has a link that works`, async ({ page, master, serve }) => {
    master.rename("jenkins", name);
    await visit(page, `${(await serve(master.url)).url}/frameworks`);
    await link(table(page, "Frameworks"), name).click();
    await page.reload();
    await expect(headline(page)).toContainText(`${name} runs 0 tasks`);
    await link(page, "Explain").click();
    await page.reload();
    await expect(table(page, "Constraints")).toContainText("ubuntu-22.4");
  });
}

test("a name that two agents share asks which", async ({ page }) => {
  await visit(page, "/agents/twin");
  const choices = main(page).getByRole("link", { name: /-S\d+$/ });
  await expect(choices).toHaveCount(2);
  await choices.first().click();
  await expect(headline(page)).toHaveText("twin");
});

test("no cell of a CSV file starts a formula", async ({ page }) => {
  await visit(page, "/allocations?list=tasks");
  const csv = readFileSync(
    await downloaded(button(page.getByRole("region", { name: "Tasks and executors" }), "CSV")),
    "utf8",
  );
  const cells = [...csv.matchAll(/"((?:[^"]|"")*)"|[^,\r\n]+/g)].map((cell) => cell[1] ?? cell[0]);
  expect(cells).toEqual(expect.arrayContaining(["'@SUM(A1)", expect.stringContaining(`'=1+1,${MARKUP}`)]));
  expect(cells.filter((cell) => /^[=+\-@\t\r]/.test(cell))).toEqual([]);
});

test("names stay text in an exported page", async ({ page }, info) => {
  const file = info.outputPath("awkward.html");
  await offerscope("export", recorded("awkward"), "--output", file);
  await visit(page, pathToFileURL(file).href);
  await expect(page.getByRole("banner")).toContainText(MARKUP);
  await expectOnlyText(page);
  await followEach(page, "Frameworks");
});
