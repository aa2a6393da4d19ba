import { statSync, truncateSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test as base } from "./support/fixtures";
import { offerscope, recorded } from "./support/programs";
import {
  button,
  card,
  drawn,
  dropFiles,
  expectColumn,
  field,
  headline,
  link,
  openSection,
  notice,
  table,
  visit,
} from "./support/screen";
import { SECTIONS } from "./support/views";

const test = base.extend<{ exported: string }>({
  exported: async ({ context }, use, info) => {
    const file = info.outputPath("cluster.html");
    await offerscope("export", recorded("showcase"), "--output", file);
    await context.setOffline(true);
    await use(pathToFileURL(file).href);
  },
});

test("an exported file has every page, with no server", async ({ page, exported }) => {
  await visit(page, exported);
  await expect(card(page, "CPU")).toContainText("83.9 stranded");
  await expect(page.getByRole("banner")).toContainText("Saved");
  for (const section of Object.keys(SECTIONS)) {
    await openSection(page, section);
    await expect(page).toHaveTitle(new RegExp(`^${section} · `));
    await drawn(page);
  }
  await visit(page, `${exported}#/frameworks/reef`);
  await expectColumn(table(page, "Tasks and executors"), "Name").toEqual(["evaluator"]);
});

test("what-if, Back and reload work in an exported file", async ({ page, exported }) => {
  await visit(page, `${exported}#/exclusions?framework=jenkins`);
  await button(page, "Edit and try").click();
  await field(page, "Value").nth(0).fill("ubuntu-22.04");
  await field(page, "Value").nth(1).fill("r.*");
  await page.reload();
  const outcome = notice(page, "this is not real");
  await link(outcome, "web-3").click();
  await expect(headline(page)).toHaveText("web-3.example.com");
  await page.goBack();
  await expect(outcome).toContainText("4 agents gained");
  await page.goBack();
  await expect(link(page, "19 withheld")).toBeVisible();
});

test("an exported file opens other files", async ({ page, exported }) => {
  await visit(page, `${exported}#/agents`);
  await dropFiles(page, recorded("awkward/master/state.json"));
  await expect(headline(page)).toHaveText("4 agents");
});

test("a folder dropped on an exported file gets the true reason", async ({ page, exported }) => {
  await visit(page, `${exported}#/agents`);
  await dropFiles(page, recorded("awkward"));
  await expect(page.getByRole("alert")).toContainText("no saved page read a folder");
});

test("an exported file that was cut off says so", async ({ page, exported }) => {
  const file = new URL(exported);
  truncateSync(file, Math.floor(statSync(file).size / 2));
  await page.goto(exported);
  await expect(page.getByText(/cut off/)).toBeVisible();
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the overview prints on one A4 page from the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await visit(page, "/");
    const pdf = await page.pdf({ format: "A4" });
    expect(pdf.toString("latin1").match(/\/Type\s*\/Page\b/g)).toHaveLength(1);
    await page.emulateMedia({ media: "print" });
    await expect(page.getByRole("navigation")).toHaveCount(0);
    for (const name of ["Needs attention", "Fleet", "Stranded capacity"]) await expect(card(page, name)).toBeVisible();
  });
}
