import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import {
  button,
  card,
  copied,
  expectColumn,
  expectRows,
  field,
  headline,
  link,
  main,
  menu,
  notice,
  saying,
  table,
  visit,
} from "./support/screen";

async function expectToSurvive(page: Page, check: (page: Page) => Promise<void>) {
  await check(page);
  await menu(page, "Roles").click();
  await expect(table(page, "Who is next")).toBeVisible();
  await page.goBack();
  await check(page);
  await page.reload();
  await check(page);
  const pasted = await page.context().newPage();
  await pasted.goto(page.url());
  await check(pasted);
}

test("a filter, a sort and columns survive Back, a reload and a pasted link", async ({ page }) => {
  await visit(page, "/agents");
  await page.getByRole("searchbox", { name: "Filter agents" }).fill("db-");
  await link(page, "Host").click();
  await link(page, "Host ↑").click();
  await page.getByText("Columns", { exact: true }).click();
  await page.getByRole("checkbox", { name: "Version" }).check();
  await page.getByRole("checkbox", { name: "Zone" }).uncheck();
  await expectToSurvive(page, async (page) => {
    await expectRows(table(page, "Agents"), "Host", "Version").toEqual(
      [4, 3, 2, 1].map((number) => [`db-${number}.example.com`, "1.11.0"]),
    );
    await expect(page.getByRole("columnheader", { name: "Zone" })).toHaveCount(0);
    await expect(page.getByRole("searchbox")).toHaveValue("db-");
  });
});

test("a what-if edit survives Back, a reload and a pasted link", async ({ page }) => {
  await visit(page, "/exclusions?framework=jenkins");
  await button(page, "Edit and try").click();
  await field(page, "Value").nth(0).fill("ubuntu-22.04");
  await field(page, "Value").nth(1).fill("r.*|a&b=#%+ ,;");
  await page.getByRole("checkbox", { name: "SHARED_RESOURCES" }).check();
  await expectToSurvive(page, async (page) => {
    await expect(notice(page, "this is not real")).toContainText("4 agents gained");
    await expect(field(page, "Value").nth(1)).toHaveValue("r.*|a&b=#%+ ,;");
    await expect(page.getByRole("checkbox", { name: "SHARED_RESOURCES" })).toBeChecked();
  });
});

test("typing does not fill the history", async ({ page }) => {
  await visit(page, "/roles");
  await menu(page, "Agents").click();
  await page.getByRole("searchbox").pressSequentially("web-1");
  await expectColumn(table(page, "Agents"), "Host").toEqual(["web-1.example.com"]);
  await page.goBack();
  await expect(table(page, "Who is next")).toBeVisible();
});

test("an alert's link opens one agent's comparison, by name or by id", async ({ page }) => {
  const idOn = async (address: string) => {
    await visit(page, address);
    return copied(button(page, "Copy id"));
  };
  const ids = [await idOn("/frameworks/marathon"), await idOn("/agents/web-7.example.com")];
  expect(ids).toEqual([expect.stringMatching(/^[-0-9a-f]{36}-\d{4}$/), expect.stringMatching(/^[-0-9a-f]{36}-S\d+$/)]);
  for (const [framework, agent] of [["marathon", "web-7.example.com"], ["marathon", "web-7"], ids]) {
    await visit(page, `/exclusions?${new URLSearchParams({ framework, role: "web/prod", agent })}`);
    const comparison = card(page, "web-7.example.com");
    await expect(comparison).toBeInViewport();
    await expectRows(table(comparison, "Expected and actual"), "Expected", "Actual").toContainEqual([
      saying("os =~ ubuntu-2[24]"),
      saying("ubuntu-20.04"),
    ]);
  }
});

test("a link with only an agent tells who can be offered it", async ({ page }) => {
  await visit(page, "/exclusions?agent=db-3.example.com");
  const verdicts = expectRows(table(page, "Who can be offered this agent"), "Framework", "Verdict");
  await verdicts.toContainEqual(["cassandra", "Offerable"]);
  await verdicts.toContainEqual(["jenkins", "Withheld"]);
});

test("an unknown address leads back to the pages", async ({ page, guard }) => {
  guard.expect(/status of 404.*\/slaves\/12/);
  await visit(page, "/slaves/12");
  await expect(headline(page)).toHaveText("There is no such page");
  await link(main(page), "Agents").click();
  await expect(headline(page)).toHaveText("19 agents");
});

test("a mistyped name offers the near ones", async ({ page }) => {
  const mistakes = [
    ["/frameworks/jenkin", "jenkins"],
    ["/roles/storge", "storage"],
    ["/agents/legacy-l.example.com", "legacy-1.example.com"],
    ["/exclusions?framework=maraton", "marathon"],
  ];
  for (const [address, meant] of mistakes) {
    await visit(page, address);
    await expect(headline(page)).not.toContainText(new RegExp(`${meant}\\b`));
    await link(main(page), meant).click();
    await expect(headline(page)).toContainText(meant);
  }
});

test("an agent that leaves under an open tab gets a helpful page", async ({ page, master, live }) => {
  await visit(page, `${live.url}/agents/tiny-1.example.com`);
  await expect(card(page, "About")).toBeVisible();
  master.rename("tiny-1.example.com", "newcomer.example.com");
  await expect(main(page)).toContainText("It may have left the cluster");
  await link(page, "All agents").click();
  await expect(link(page, "newcomer.example.com")).toBeVisible();
});
