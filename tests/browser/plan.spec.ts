import { expect, test } from "./support/fixtures";
import * as screen from "./support/screen";

const { button, card, copied, expectRows, field, headline, link, notice, saying, table, visit } = screen;

test("a guarantee planned from a role's page shows who loses, lives in the address, and sends nothing", async ({
  page,
}) => {
  const methods = new Set<string>();
  page.on("request", (request) => methods.add(request.method()));
  await visit(page, "/roles/batch");
  await link(page, "Plan its quota").click();
  await field(page, "Guarantee").fill("cpus:220;mem:900000");
  await expect(field(page, "Limit")).toHaveAccessibleDescription(/below its guarantee/);
  await field(page, "Limit").fill("");
  await page.reload();

  await expect(headline(page)).toContainText(/marathon.*training|training.*marathon/);
  const effects = table(page, "Effect on every framework");
  await expect(effects.getByRole("row").nth(1)).toContainText("Can start no task");
  await expectRows(effects, "Role", "Useful agents").toContainEqual(["web/prod", "5 → 0"]);
  await expect(card(page, "Findings that would appear or clear")).toContainText("training");
  expect(await copied(button(page, "Copy"))).toMatch(/^curl .*"UPDATE_QUOTA"/);
  expect([...methods]).toEqual(["GET"]);
});

test("a list of hosts names every unknown one", async ({ page }) => {
  await visit(page, "/plan?hosts=nope-1,web-2,nope-2");
  await expect(field(page, "Hosts")).toHaveAccessibleDescription(/nope-1.*nope-2/);
});

test("rolling maintenance gives batches with their requests, and what blocks the rest", async ({ page }) => {
  await visit(page, "/plan?hosts=db-1,web-1,web-2");
  await link(page, "Rolling maintenance").click();
  await expectRows(table(page, "Hosts that cannot be drained"), "Agent", "Why").toEqual([
    ["db-1", saying("Volume")],
    ["web-2", saying("maintenance schedule")],
  ]);
  const batch = card(page, "Batch 1");
  await batch.getByText("Show the requests").click();
  expect(await copied(button(batch, "Copy").first())).toContain('"DRAIN_AGENT"');
  expect(await copied(button(batch, "Copy").last())).toContain('"REACTIVATE_AGENT"');
});

test("each zone leads to the plan of its loss", async ({ page }) => {
  await visit(page, "/plan");
  await link(page, "Lose any one zone or rack").click();
  await expect(headline(page)).toContainText("cannot lose");
  await link(table(page, "If one goes"), "east-a").click();
  await expect(field(page, "Hosts")).toHaveValue("zone:east-a");
});

test("a size that fits nowhere says why, and offers one that does", async ({ page }) => {
  await visit(page, "/fit?role=analytics&resources=cpus:40, mem:32GiB");
  await expect(headline(page)).toContainText("no agent");
  await expect(card(page, "Where agents drop out")).toContainText("CPU");
  await page.getByText("The largest size that Mesos has room for").getByRole("link").click();
  await expect(table(page, "Where Mesos has room").getByRole("row").nth(1)).toBeVisible();
});

test("a quota tried on Exclusions shows the harm to others, and keeps a good field beside a wrong one", async ({
  page,
}) => {
  await visit(page, "/exclusions?framework=reef&quota=batch&guarantee=cpus:220;mem:900000");
  await expect(notice(page, "This quota has a cost")).toContainText("marathon");
  await field(page, "Limit").fill("cpus:100");
  await field(page, "Guarantee").fill("cpus:lots");
  await expect(field(page, "Guarantee")).toHaveAttribute("aria-invalid", "true");
  await expect(field(page, "Limit")).not.toHaveAttribute("aria-invalid", "true");
  await expect(notice(page, "this is not real")).toContainText(/[1-9]\d* agents gained/);
});

test("the editor hints at @ZONE, and undoes a removal", async ({ page }) => {
  await visit(page, "/exclusions?framework=jenkins&edit=1");
  await button(page, "Remove").first().click();
  await expect(field(page, "Value").first()).toHaveValue("r");
  await button(page, "Undo the removal").click();
  await expect(field(page, "Value").first()).toHaveValue("ubuntu-22.4");
  await field(page, "Attribute").first().fill("@zone");
  await expect(field(page, "Attribute").first()).toHaveAccessibleDescription(/@ZONE/);
  await page.getByText("Show it as the JSON that Mesos takes").click();
  await expect(notice(page, "left out of this JSON")).toBeVisible();
});

test("another role shows its own quota, and a misspelt one is pointed out", async ({ page }) => {
  await visit(page, "/plan?quota=ci&guarantee=cpus:1&limit=none");
  await field(page, "Quota of role").fill("batch");
  await expect(field(page, "Limit")).toHaveValue(/cpus:10/);
  await expect(page.getByRole("main")).toContainText(/batch goes from .* to 1 CPU, and its limit stays 10 CPU/);

  await field(page, "Limit").fill("None");
  await expect(card(page, "Before you carry it out")).toContainText("This takes from role batch its limit of 10 CPU");
  await field(page, "Quota of role").fill("bacth");
  await expect(page.getByRole("main")).toContainText(/batch.*This plan is for a new role/);
});
