import path from "node:path";
import { expect, test } from "./support/fixtures";
import { ROOT, recorded } from "./support/programs";
import {
  button,
  card,
  copied,
  expectAccessible,
  expectColumn,
  expectNoSidewaysScroll,
  expectPairs,
  field,
  headline,
  link,
  mark,
  table,
  visit,
} from "./support/screen";

const MARATHON = path.join(ROOT, "tests/marathon");
const BOTH = `${recorded("ordinary")},${MARATHON}`;
const FUNNEL = "Where agents drop out";

test("a stuck app leads from the list to its funnel, its agents and the edit that starts it", async ({
  page,
  serve,
}) => {
  await visit(page, `${(await serve(BOTH)).url}/services`);
  const rows = table(page, "Services and jobs");
  await expectPairs(rows, "Name", "Wanted").toMatchObject({ "/prod/shop/api": "5", "/prod/search/indexer": "1" });
  await expect(headline(page)).toContainText("/prod/search/indexer is the worst");
  await link(rows, "/prod/shop/api").click();
  await expect(headline(page)).toContainText("/prod/shop/api is stuck at 2 of 5");
  await expectAccessible(page);

  await mark(page, FUNNEL, "hostname UNIQUE −2 → 0").click();
  await expectColumn(table(page, "Each agent"), "Why").toEqual(
    Array(2).fill(expect.stringContaining("1 instance is already on this host")),
  );

  const fix = page.getByRole("group", { name: "Checked fix" }).first();
  const edit = JSON.parse(await copied(button(fix, "Copy the edit")));
  expect(edit.constraints).toContainEqual(["hostname", "UNIQUE"]);
  await link(fix, "Try it").click();
  await expect(headline(page)).toHaveText("With this edit, /prod/shop/api would have all of its instances");
  await expectColumn(table(page, "Each agent"), "Verdict").toContain("Could start");

  await field(page, "Try fields of the definition").fill('{"cmd": "x"}');
  await expect(card(page, FUNNEL).getByRole("alert")).toContainText("cannot be tried here");
  await expect(headline(page)).toContainText("is stuck at 2 of 5");
});

test("an app that has never started has a page, on a phone too", async ({ page, serve }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await visit(page, `${(await serve(BOTH)).url}/services/prod/search/indexer`);
  await expect(headline(page)).toContainText("an instance needs 96 GiB");
  await expect(page.getByRole("group", { name: "Checked fix" }).first()).toContainText("Lower its memory");
  await expectNoSidewaysScroll(page);
});

test("Marathon's replies open without a master's", async ({ page, serve }) => {
  await visit(page, `${(await serve(MARATHON)).url}/services`);
  await link(table(page, "Services and jobs"), "/prod/shop/cart").click();
  await expect(headline(page)).toHaveText("/prod/shop/cart runs 3 of 3 instances");
  await expect(card(page, FUNNEL)).toHaveCount(0);
});

test("a size is tried under Marathon's constraints", async ({ page, serve }) => {
  await visit(page, `${(await serve(recorded("ordinary"))).url}/fit?resources=cpus:1;mem:1024`);
  await field(page, "Marathon's constraints").fill("rack:UNIQUE");
  await expect(headline(page)).toContainText("3 copies");
});
