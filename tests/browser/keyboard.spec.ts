import type { Locator } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { button, expectColumn, field, headline, link, main, menu, openSection, table, visit } from "./support/screen";

async function tabTo(target: Locator) {
  const hasFocus = () => target.evaluate((element) => element === document.activeElement);
  for (let presses = 0; presses < 60 && !(await hasFocus()); presses++) await target.page().keyboard.press("Tab");
  await expect(target).toBeFocused();
}

for (const key of ["/", "Control+k"]) {
  test(`${key} searches, and the arrows choose`, async ({ page }) => {
    await visit(page, "/roles");
    await page.keyboard.press(key);
    await page.keyboard.type("gpu-");
    await expect(field(page, "Search")).toHaveValue("gpu-");
    await expect(page.getByRole("listbox").getByRole("option", { selected: true })).toContainText("gpu-1");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await expect(headline(page)).toHaveText("gpu-2.example.com");
    await expect(main(page)).toBeFocused();
  });
}

test("the search finds ids, attributes, roles, principals, labels and volumes", async ({ page }) => {
  await visit(page, "/agents/db-4.example.com");
  const id = await main(page)
    .getByText(/^[-0-9a-f]{36}-S\d+$/)
    .innerText();
  const leadsTo = {
    [id]: "db-4.example.com",
    "os:ubuntu-20.04": "web-7.example.com",
    "web/staging": "Role web/staging",
    kafka: "kafka has been removed",
    "broker-0": "kafka-log-0",
    "hdfs-data-3": "datanode-3",
  };
  for (const [typed, shown] of Object.entries(leadsTo)) {
    await openSection(page, "Will it fit");
    await expect(headline(page)).toHaveText("Will it fit?");
    await field(page, "Search").fill(typed);
    await page.getByRole("listbox").getByRole("option").first().click();
    await expect(main(page)).toContainText(shown);
  }
});

test("Escape closes the search", async ({ page }) => {
  await visit(page, "/fit");
  await field(page, "Search").fill("web");
  await expect(page.getByRole("listbox")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("listbox")).toBeHidden();
});

test("/ and ? are plain text in a field", async ({ page }) => {
  await visit(page, "/fit");
  await field(page, "Role").pressSequentially("web/prod?");
  await expect(field(page, "Role")).toHaveValue("web/prod?");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("? opens the glossary, and its main words explain themselves on focus", async ({ page }) => {
  await visit(page, "/fit");
  await page.keyboard.press("?");
  const glossary = page.getByRole("dialog", { name: "Glossary" });
  await expect(glossary.getByRole("term")).toContainText(["Role", "Offer", "Reservation", "Quota"]);
  await page.keyboard.press("Escape");
  await expect(glossary).toBeHidden();

  await menu(page, "Master").focus();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("tooltip")).toContainText("much like a team");
});

test("a table is filtered, sorted and followed by keyboard alone", async ({ page }) => {
  await visit(page, "/agents");
  await page.keyboard.press("Tab");
  await expect(button(page, "Skip to the page")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(main(page)).toBeFocused();

  await tabTo(page.getByRole("searchbox", { name: "Filter agents" }));
  await page.keyboard.type("gpu-");
  const host = page.getByRole("columnheader").getByRole("link", { name: "Host" });
  await tabTo(host);
  await expect(host).not.toHaveCSS("outline-style", "none");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await expectColumn(table(page, "Agents"), "Host").toEqual(["gpu-2.example.com", "gpu-1.example.com"]);

  await tabTo(link(page, "gpu-2.example.com"));
  await page.keyboard.press("Enter");
  await expect(headline(page)).toHaveText("gpu-2.example.com");
});
