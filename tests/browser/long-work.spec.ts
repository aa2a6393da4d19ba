// A clock that races makes each step of any work a slice of its own, as on a very large cluster.
import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures";
import { inflate } from "./support/programs";
import * as screen from "./support/screen";

const { button, card, expectColumn, field, headline, link, menu, table, visit } = screen;
const progress = (page: Page) => page.getByRole("progressbar");

test.beforeEach(({ page }) =>
  page.addInitScript(() => {
    let readings = 0;
    const [now, later] = [performance.now.bind(performance), setTimeout];
    performance.now = () => now() + 31 * readings++;
    // While a test holds the gate, no further slice starts.
    Object.assign(window, {
      setTimeout: (run: () => void, delay?: number) =>
        later(() => void Promise.resolve(delay ? null : Reflect.get(window, "gate")).then(run), delay),
    });
  }),
);

/** Gives the way to let the work go on. */
async function holdSlices(page: Page) {
  await page.evaluate("void (window.gate = new Promise((resolve) => (window.release = resolve)))");
  return () => page.evaluate("window.release()");
}

test("long work shows its progress over the last answer, and takes keys meanwhile", async ({ page }) => {
  await visit(page, "/outage?hosts=web-2");
  await expect(headline(page)).toContainText("Losing 1 agent would stop 3 tasks");
  const release = await holdSlices(page);
  await field(page, "Hosts").fill("db-2");
  await expect(progress(page)).toHaveText("Placing the lost work…");
  await expect(screen.main(page)).toHaveAttribute("aria-busy", "true");
  await expect(headline(page)).toContainText("Losing 1 agent would stop 3 tasks");

  await field(page, "Hosts").fill("web-2, web-5");
  await release();
  await expect(headline(page)).toContainText("Losing 2 agents would stop 4 tasks");
  await expect(progress(page)).toHaveCount(0);
  await expect(field(page, "Hosts")).toBeFocused();
});

test("leaving a page gives up its work", async ({ page }) => {
  await visit(page, "/agents");
  await holdSlices(page);
  await link(table(page, "Agents"), "Tasks").click();
  await expect(progress(page)).toHaveText("Sorting…");
  await menu(page, "Roles").click();
  await expect(table(page, "Roles")).toBeVisible();
  await expect(progress(page)).toHaveCount(0);
});

test("a refresh keeps the focus in a table that is sorted anew", async ({ page, master, live }) => {
  await visit(page, `${live.url}/frameworks/marathon?work-sort=Id`);
  const agent = link(table(page, "Tasks and executors"), "web-5");
  await agent.focus();
  master.rename("stubborn-checkout.10", "stubborn-checkout.11");
  await expectColumn(table(page, "Tasks and executors"), "Id").toContain("stubborn-checkout.11");
  await expect(agent).toBeFocused();
});

test("thousands of tasks are sorted, filtered and saved whole", async ({ page, serve }, { outputDir }) => {
  await inflate(outputDir, 950);
  await visit(page, `${(await serve(outputDir)).url}/allocations?list=tasks`);
  const [work, rows] = [card(page, "Tasks and executors"), table(page, "Tasks and executors")];
  await link(rows, "Id").click();
  await expect(rows.getByRole("columnheader", { name: "Id" })).toHaveAttribute("aria-sort", "ascending");
  await work.getByRole("searchbox").fill("stubborn web-5.c1");
  await expect(work).toContainText("110 of 9,800");
  await screen.drawn(page);

  const lines = readFileSync(await screen.downloaded(button(work, "CSV")), "utf8")
    .trim()
    .split(/\r?\n/)
    .slice(1);
  expect(lines).toHaveLength(110);
  await expect(rows).toHaveAttribute("aria-rowcount", String(lines.length + 1));
  for (const line of lines) expect(line).toMatch(/^stubborn.*,web-5\.c1/);
  const ids = lines.map((line) => line.split(",")[1]);
  expect(ids).toEqual(ids.toSorted(new Intl.Collator("en", { numeric: true }).compare));
});
