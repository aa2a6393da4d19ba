import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import {
  card,
  drawn,
  expectRows,
  headline,
  link,
  main,
  menu,
  openSection,
  notice,
  table,
  visit,
} from "./support/screen";
import { SECTIONS } from "./support/views";

/** Goes through the menu, and into the first entry of each list. */
async function walk(page: Page) {
  const expectSound = async () => {
    await drawn(page);
    await expect(headline(page)).not.toHaveText(/^$|no such page/i);
    await expect(main(page)).not.toContainText(/NaN|undefined|\binf\b|It may have left/);
  };
  await visit(page, "/");
  for (const section of Object.keys(SECTIONS)) {
    await openSection(page, section);
    await expect(page).toHaveTitle(new RegExp(`^${section} · `));
    await expectSound();
    const entry = main(page).getByRole("cell").getByRole("link").first();
    if (await entry.count()) {
      const address = page.url();
      await entry.click();
      await expect(page).not.toHaveURL(address);
      await expectSound();
    }
  }
}

const WHOLE = ["showcase", "showcase-1.9.0", "showcase-1.7.3", "showcase-1.4.3", "failover", "awkward", "offers"];
const PARTIAL = ["roles", "slaves", "state-summary", "state"].map((name) => `showcase/master/${name}.json`);

for (const source of [...WHOLE, ...PARTIAL]) {
  test.describe(source, () => {
    test.use({ source });
    test("every page is drawn", ({ page }) => walk(page));
  });
}

for (const version of ["1.9.0", "1.7.3", "1.4.3"]) {
  test.describe(`Mesos ${version}`, () => {
    test.use({ source: `showcase-${version}` });
    test("has the same capacity, and no constraints", async ({ page }) => {
      await visit(page, "/");
      await expect(page.getByRole("banner")).toContainText(`Mesos ${version}`);
      await expect(card(page, "CPU")).toContainText("of 310 allocated");
      await menu(page, "Exclusions").click();
      await expect(notice(page, "no offer constraints")).toContainText("1.11");
      await expect(page.getByRole("columnheader", { name: /constraints/i })).toHaveCount(0);
      await visit(page, "/exclusions?framework=jenkins");
      await expect(card(page, "Constraints")).toContainText("no offer constraints");
    });
  });
}

test.describe("outstanding offers", () => {
  test.use({ source: "offers" });

  test("stand apart from allocations", async ({ page }) => {
    await visit(page, "/allocations");
    await expectRows(table(page, "Outstanding offers"), "Framework").toEqual([["greedy"], ["hoarder"], ["hoarder"]]);
    await expect(headline(page)).toHaveText("No CPU is allocated");
  });

  test("are named as the reason that another framework waits", async ({ page }) => {
    await visit(page, "/exclusions?framework=waiter");
    await expect(link(page, "2 on offer")).toBeVisible();
    await expect(page.getByRole("row", { name: "On offer" }).last()).toContainText(/on offer to hoarder/i);
  });
});
