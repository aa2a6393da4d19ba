import { expect, test } from "./support/fixtures";
import { recorded } from "./support/programs";
import { card, expectColumn, expectPairs, field, headline, link, mark, table, visit } from "./support/screen";

test("services are listed by Marathon's paths, the troubled ones first", async ({ page, serve }) => {
  await visit(page, `${(await serve(recorded("ordinary"))).url}/services`);
  const rows = table(page, "Services and jobs");
  await expectPairs(rows, "Name", "Running").toMatchObject({ "/prod/shop/web": "6", "/prod/shop/api": "2" });
  await expectPairs(rows, "Name", "State").toMatchObject({
    "/prod/search/suggest": "Restarting",
    "/prod/auth/login": "Not spread",
    "/prod/shop/web": "Running",
  });
  await expect(headline(page)).toContainText("/prod/search/suggest");
  await expect(mark(page, "Every instance", "/prod/shop/web: 6 instances running")).toBeVisible();

  await card(page, "Services and jobs").getByRole("searchbox").fill("team:identity");
  await expectColumn(rows, "Name").toEqual(["/prod/auth/login"]);
  await link(rows, "/prod/auth/login").click();
  await expect(headline(page)).toHaveText("/prod/auth/login runs 3 instances");
  await expect(card(page, "Findings")).toContainText("in rack us-east-1a");
  await expectColumn(table(page, "Instances"), "Host and port").toEqual(
    Array(3).fill(expect.stringMatching(/^ip-10-0-1-\d+\.ec2\.internal:\d+$/)),
  );
});

test("search finds a service by its path, and services by a label", async ({ page, serve }) => {
  await visit(page, (await serve(recorded("ordinary"))).url);
  await field(page, "Search").fill("/prod/shop/api");
  await page.getByRole("option", { name: /^\/prod\/shop\/api of marathon/ }).click();
  await expect(headline(page)).toHaveText("/prod/shop/api runs 2 instances");
  await field(page, "Search").fill("team:shop");
  await page.getByRole("option", { name: /^Services with the label/ }).click();
  await expectColumn(table(page, "Services and jobs"), "Name").toContain("/prod/shop/cart");
});

test("an Enter that comes before the tasks have been searched still opens the hit", async ({ page, serve }) => {
  await visit(page, (await serve(recorded("ordinary"))).url);
  let resolve = () => {};
  const isEntered = new Promise<void>((done) => (resolve = done));
  await page.route("**/api/answer/search*", (route) => isEntered.then(() => route.continue()));
  await field(page, "Search").fill("/prod/shop/cart");
  await page.keyboard.press("Enter");
  resolve();
  await expect(headline(page)).toContainText("/prod/shop/cart runs");
  await expect(mark(page, "Instances over time", /instances ran in the last/)).toBeVisible();
});

test("the overview, Allocations and the report go by service and by the chosen team label", async ({ page, serve }) => {
  await visit(page, (await serve(recorded("ordinary"))).url);
  const users = card(page, "Largest users");
  await expect(link(users, "/prod/shop/web")).toBeVisible();
  await link(users, "Teams").click();
  await link(users, "shop").click();
  await expectColumn(table(page, "Services and jobs"), "Name").toContain("/prod/shop/cart");

  await link(page, "Allocations").click();
  await page.getByLabel("Group holders").selectOption("by team, then service");
  await expectPairs(table(page, "Held by name"), "Name", "Team").toMatchObject({
    "/prod/shop/web": "shop",
    "/prod/auth/login": "identity",
  });
  await link(page, "Report").click();
  await expect(link(users, "shop")).toBeVisible();
});
