import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { button, card, copied, expectColumn, field, headline, link, notice, table, visit } from "./support/screen";

const outcome = (page: Page) => notice(page, "this is not real");

async function edit(page: Page, subject: string) {
  await visit(page, `/exclusions?framework=${subject}`);
  await button(page, "Edit and try").click();
  await expect(outcome(page)).toContainText("0 agents gained, 0 agents lost");
}

async function showJson(page: Page) {
  await page.getByText("Show it as the JSON that Mesos takes").click();
  return button(page, "Copy JSON");
}

test("the result follows each key, and nothing is sent", async ({ page }) => {
  const methods = new Set<string>();
  page.on("request", (request) => methods.add(request.method()));
  await edit(page, "jenkins");
  await field(page, "Value").nth(0).fill("ubuntu-22.04");
  await expect(headline(page)).toContainText("With these edits");
  await expect(outcome(page)).toContainText("0 agents gained");

  await field(page, "Value").nth(1).click();
  await page.keyboard.type(".*");
  await expect(field(page, "Value").nth(1)).toHaveValue("r.*");
  await expect(outcome(page)).toContainText("4 agents gained (web-1, web-2, web-3 and web-4)");
  await expect(link(page, "4 offerable")).toBeVisible();
  expect([...methods]).toEqual(["GET"]);

  await link(page, "Discard the edits").click();
  await expect(outcome(page)).toBeHidden();
  await expect(link(page, "19 withheld")).toBeVisible();
});

test("typing in the middle of a value keeps the caret there", async ({ page }) => {
  await edit(page, "jenkins");
  await field(page, "Value").first().click();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("012");
  await expect(field(page, "Value").first()).toHaveValue("ubuntu-22.0124");
});

test("fields complete from the cluster's attributes", async ({ page }) => {
  await edit(page, "jenkins");
  const choices = (name: string) =>
    field(page, name)
      .first()
      .evaluate((input: HTMLInputElement) => [...input.list!.options].map((one) => one.value));
  expect(await choices("Attribute")).toEqual(expect.arrayContaining(["os", "rack", "class", "@ZONE"]));
  expect(await choices("Value")).toEqual(expect.arrayContaining(["ubuntu-20.04", "ubuntu-22.04"]));
});

test("a bad regex gets its error beside the field", async ({ page }) => {
  await edit(page, "jenkins");
  const regex = field(page, "Value").nth(1);
  await regex.fill("r(");
  await expect(regex).toHaveAttribute("aria-invalid", "true");
  await expect(regex).toHaveAccessibleDescription(/group|paren|\)/i);
  await expect(outcome(page)).toContainText(/left out|error|invalid|ignored/i);
  await page.keyboard.type("1)");
  await expect(regex).toHaveValue("r(1)");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("constraints are removed and added", async ({ page }) => {
  await edit(page, "jenkins");
  await button(page, "Remove").last().click();
  await expect(outcome(page)).toContainText("1 agent gained (legacy-1)");
  await button(page, "+ Or another group").click();
  await field(page, "Attribute").last().fill("@HOSTNAME");
  await field(page, "Value").last().fill("web-3.example.com");
  await expect(outcome(page)).toContainText("2 agents gained (legacy-1 and web-3)");
});

test("a capability opens agents", async ({ page }) => {
  await edit(page, "marathon&role=web/prod");
  await page.getByRole("checkbox", { name: "REGION_AWARE" }).check();
  await expect(outcome(page)).toContainText("2 agents gained (burst-1 and burst-2)");
  await link(page, "2 agents gained").click();
  await expectColumn(table(page, "Every reason, like agents grouped"), "Agents").toEqual(["burst-1, burst-2"]);
});

test("another role brings its reservations", async ({ page }) => {
  await edit(page, "marathon&role=web/prod");
  await field(page, "In role").fill("public");
  await expect(outcome(page)).toContainText("1 agent gained (edge-1)");
});

test("a higher limit ends a starvation, and is copied as the call that sets it", async ({ page }) => {
  await edit(page, "spark-fine");
  await field(page, "Limit").fill("cpus:lots");
  await expect(field(page, "Limit")).toHaveAccessibleDescription(/lots/);
  await field(page, "Limit").fill("cpus:20;mem:65536");
  await expect(outcome(page)).toContainText(/agents gained \(db-1/);
  expect(JSON.parse(await copied((await showJson(page)).last()))).toMatchObject({
    type: "UPDATE_QUOTA",
    update_quota: { quota_configs: [{ role: "batch", limits: { cpus: { value: 20 }, mem: { value: 65536 } } }] },
  });
});

test("edited constraints are copied as the JSON that Mesos takes", async ({ page }) => {
  await visit(page, "/exclusions?framework=jenkins");
  await link(page, "Try it").first().click();
  const json = JSON.parse(await copied((await showJson(page)).first()));
  expect(json.update_framework.offer_constraints.role_constraints.ci.groups).toEqual([
    {
      attribute_constraints: [
        { selector: { attribute_name: "os" }, predicate: { text_equals: { value: "ubuntu-22.04" } } },
        { selector: { attribute_name: "rack" }, predicate: { text_matches: { regex: "r.*" } } },
        { selector: { pseudoattribute_type: "ZONE" }, predicate: { exists: {} } },
      ],
    },
  ]);
});

test("the funnel adds up to the cluster, and its steps filter the table", async ({ page }) => {
  await visit(page, "/exclusions?framework=marathon&role=web/prod&each=1");
  const steps = card(page, "Where agents drop out").getByRole("option");
  await expect(steps.last()).toHaveAccessibleName(/\D5$/);
  const dropped = (await steps.allTextContents()).map((step) => Number(/−(\d+)/.exec(step)?.[1] ?? 0));
  expect(dropped.reduce((sum, one) => sum + one)).toBe(14);

  await steps.filter({ hasText: /region/i }).click();
  await expectColumn(table(page, "Every reason, agent by agent"), "Agents").toEqual(["burst-1", "burst-2"]);
});
