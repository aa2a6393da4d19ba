import type { Page } from "@playwright/test";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { expect, OFTEN, test } from "./support/fixtures";
import { NO_DATA } from "./support/guard";
import { ROOT } from "./support/programs";
import { card, drawn, headline, link, notice, signIn, visit } from "./support/screen";
import { PAGES, STATES } from "./support/views";

const LOOKS = {
  light: { colorScheme: "light", width: 1440, height: 900 },
  dark: { colorScheme: "dark", width: 1440, height: 900 },
  phone: { colorScheme: "light", width: 360, height: 740 },
} as const;

function forTheDocs() {
  const shoot = async (page: Page, name: string) => {
    await page.mouse.move(0, 0);
    await page.screenshot({ path: path.join(ROOT, `docs/images/${name}.png`), animations: "disabled" });
  };

  test("overview", async ({ page }) => {
    await visit(page, "/");
    await shoot(page, "overview");
  });

  test("exclusions", async ({ page }) => {
    await visit(page, "/exclusions?framework=jenkins");
    await shoot(page, "exclusions");
  });

  for (const name of ["roles", "allocations"])
    test(name, async ({ page }) => {
      await visit(page, `/${name}`);
      await expect(page.getByRole("listbox")).toHaveCount(2);
      await shoot(page, name);
    });

  test("grid", async ({ page }) => {
    await visit(page, "/exclusions");
    await expect(page.getByRole("listbox")).toBeVisible();
    await shoot(page, "grid");
  });

  test("timeline", async ({ page }) => {
    await visit(page, "/timeline");
    await expect(card(page, "Findings")).toContainText("nightly-report");
    await shoot(page, "timeline");
  });

  test("plan", async ({ page }) => {
    await visit(page, "/plan?quota=batch&guarantee=cpus:220;mem:900GiB&limit=none");
    await expect(card(page, "Effect on every framework")).toBeVisible();
    await shoot(page, "plan");
  });

  test("usage", async ({ page }) => {
    await visit(page, "/c/ordinary/allocations?sum=label:team");
    await expect(card(page, "Who used what")).toContainText("shop");
    await card(page, "Who used what").screenshot({ path: path.join(ROOT, "docs/images/usage.png") });
  });

  test("clusters", async ({ page, serve, master }, info) => {
    const file = info.outputPath("clusters.toml");
    const sources = { prod: path.join(ROOT, "public/demo/ordinary.sqlite"), analytics: master.url, lab: "127.0.0.1:1" };
    const tables = Object.entries(sources).map(([name, source]) => `[clusters.${name}]\nsource = "${source}"\n`);
    await writeFile(file, tables.join(""));
    await page.setViewportSize({ width: 1440, height: 480 });
    await page.goto((await serve("--clusters", file)).url);
    await expect(card(page, "analytics")).toContainText("19 agents");
    await shoot(page, "clusters");
  });

  test("what-if-dark", async ({ page }) => {
    await page.emulateMedia({ colorScheme: "dark" });
    await visit(page, "/exclusions?framework=jenkins");
    await link(page, "Try it").first().click();
    await expect(card(page, "Edit and try")).toBeVisible();
    await page.evaluate(() => scrollTo(0, 0));
    await shoot(page, "what-if-dark");
  });
}

function forReview(folder: string) {
  async function shoot(page: Page, name: string) {
    for (const [look, { colorScheme, ...size }] of Object.entries(LOOKS)) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(size);
      await page.evaluate(() => scrollTo(0, 0));
      const file = `${name.toLowerCase().replaceAll("'", "").replaceAll(" ", "-")}-${look}.png`;
      await page.screenshot({ path: path.resolve(folder, file), fullPage: true, animations: "disabled" });
    }
  }

  for (const [name, address] of Object.entries(PAGES)) {
    test(name, async ({ page }) => {
      await visit(page, address);
      await shoot(page, name);
    });
  }

  for (const [name, enter] of Object.entries(STATES)) {
    test(name, async ({ page, guard }) => {
      await enter(page, guard);
      await shoot(page, name);
    });
  }

  test("The login and a partial view", async ({ page, master, serve }) => {
    master.isSecured = true;
    await visit(page, (await serve(master.url, "--auth", "mesos")).url);
    await shoot(page, "The login");
    await signIn(page, "alice");
    await expect(notice(page, "You see part of this cluster")).toBeVisible();
    await drawn(page);
    await shoot(page, "A partial view");
  });

  test("Stale data and no data", async ({ page, master, live, serve, guard }) => {
    guard.expect(NO_DATA);
    await visit(page, live.url);
    master.isDead = true;
    await expect(notice(page, "the last good data")).toBeVisible();
    await shoot(page, "Stale data");
    await visit(page, (await serve(master.url, ...OFTEN)).url);
    await expect(headline(page)).toHaveText("The cluster cannot be read");
    await shoot(page, "No data");
  });
}

test.use({ source: "demo" });
if (process.env.SCREENSHOTS) forReview(process.env.SCREENSHOTS);
else forTheDocs();
