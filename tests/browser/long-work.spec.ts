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
    // While a test holds the gate, no further slice starts, and the worker is told nothing.
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message: unknown) {
      void Promise.resolve(Reflect.get(window, "gate")).then(() => post.call(this, message));
    };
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

test("long work shows its progress, and the page answers clicks meanwhile", async ({ page }) => {
  await visit(page, "/plan?hosts=db-2");
  const release = await holdSlices(page);
  await link(page, "Zone east-a").click();
  await expect(progress(page)).toHaveText("Trying the plan…");
  await expect(screen.main(page)).toHaveAttribute("aria-busy", "true");
  await expect(headline(page)).toHaveText("Plan a change");
  await link(page, "Zone east-b").click();
  await expect(field(page, "Hosts")).toHaveValue("db-2, zone:east-a, zone:east-b");

  await field(page, "Hosts").fill("web-2, web-5");
  await release();
  await expect(headline(page)).toContainText("Losing 2 agents would stop 4 tasks");
  await expect(progress(page)).toHaveCount(0);
  await expect(field(page, "Hosts")).toBeFocused();
});

test("a table that is being arranged offers no rows to take away", async ({ page, serve }, { outputDir }) => {
  await inflate(outputDir, 1900);
  await visit(page, `${(await serve(outputDir)).url}/agents`);
  const [agents, release] = [card(page, "Agents"), await holdSlices(page)];
  await link(agents, "Tasks").click();
  await expect(agents).toContainText("Arranging the rows…");
  await expect(button(agents, "CSV").or(button(agents, "Copy hosts"))).toHaveCount(0);
  await agents.getByRole("searchbox").fill("gpu-");
  await release();
  await expect(table(page, "Agents")).toHaveAttribute("aria-rowcount", "201");
  await expect(agents.getByRole("searchbox")).toBeFocused();
});

test("a panel is brought into view though a sort holds up its page", async ({ page }) => {
  await visit(page, "/exclusions?framework=jenkins&each=1&sort=agents");
  await link(table(page, "Every reason, agent by agent"), "web-8").click();
  await expect(page.locator("[data-reveal]")).toBeInViewport();
});

test("leaving a page gives up its work", async ({ page }) => {
  await visit(page, "/plan?hosts=db-2");
  await holdSlices(page);
  await link(page, "Zone east-a").click();
  await expect(progress(page)).toBeVisible();
  await menu(page, "Roles").click();
  await expect(table(page, "Roles")).toBeVisible();
  await expect(progress(page)).toHaveCount(0);
});

test("a refresh keeps the focus in a table that is sorted anew", async ({ page, master, live }) => {
  await visit(page, `${live.url}/frameworks/marathon?work-sort=id`);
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

test("a plan says so if its worker cannot be loaded, and the next one tries again", async ({ page }) => {
  await page.route("**/worker_bg.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<p>Sign in" }));
  await visit(page, "/plan?hosts=db-2");
  await expect(screen.main(page)).toContainText("The browser could not work it out");
  await page.unroute("**/worker_bg.wasm");
  await field(page, "Hosts").fill("web-2, web-5");
  await expect(headline(page)).toContainText("Losing 2 agents would stop 4 tasks");
});

test("the first page loads no code of the others, and another page waits for its own", async ({ page }) => {
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(...(request.url().match(/\w+\.wasm$/) ?? [])));
  await page.route("**/rest.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<p>Sign in" }));
  await visit(page, "/");
  await expect(card(page, "Fleet")).toBeVisible();
  expect(loaded).toEqual(["app_bg.wasm"]);
  await menu(page, "Roles").click();
  await expect(screen.main(page)).toContainText("The code of this page could not be loaded");
  await page.unroute("**/rest.wasm");
  await expect(table(page, "Roles")).toBeVisible();
});
