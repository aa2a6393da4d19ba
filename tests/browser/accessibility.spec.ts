import type { Page } from "@playwright/test";
import { expect, OFTEN, test } from "./support/fixtures";
import { NO_DATA } from "./support/guard";
import {
  button,
  expectAccessible,
  expectNoSidewaysScroll,
  field,
  headline,
  menu,
  openSection,
  notice,
  signIn,
  visit,
} from "./support/screen";
import { PAGES, SECTIONS, STATES } from "./support/views";

test.use({ source: "demo" });

async function audit(page: Page) {
  await expectAccessible(page);
  await page.setViewportSize({ width: 360, height: 740 });
  await expectNoSidewaysScroll(page);
  await page.setViewportSize({ width: 1440, height: 900 });
}

test.describe("passes axe in both themes, and fits a phone", () => {
  for (const [name, address] of Object.entries(PAGES)) {
    test(name, async ({ page }) => {
      await visit(page, address);
      await expect(page.getByRole("status").filter({ hasText: /…$/ })).toHaveCount(0);
      await audit(page);
    });
  }

  for (const [name, enter] of Object.entries(STATES)) {
    test(name, async ({ page, guard }) => {
      await enter(page, guard);
      await audit(page);
    });
  }

  test("A refused login, then a partial view", async ({ page, master, serve, guard }) => {
    guard.expect(/status of 40[13].*\/login/);
    master.isSecured = true;
    await visit(page, (await serve(master.url, "--auth", "mesos")).url);
    await signIn(page, "alice", "wrong");
    await expect(page.getByRole("alert")).toBeVisible();
    await audit(page);
    await signIn(page, "alice");
    await expect(notice(page, "You see part of this cluster")).toBeVisible();
    await audit(page);
  });

  test("A master that cannot be read", async ({ page, master, serve, guard }) => {
    guard.expect(NO_DATA);
    master.isDead = true;
    await visit(page, (await serve(master.url, ...OFTEN)).url);
    await audit(page);
  });
});

test("the menu works on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await visit(page, "/");
  await page.getByRole("button", { name: "Menu" }).click();
  await expectAccessible(page);
  await menu(page, "Save and open").click();
  await expect(menu(page, "Roles")).toBeHidden();
  await expect(headline(page)).toContainText("This is a recording");
  await expect(headline(page)).toBeInViewport();
});

test("the editor's fields are wide enough for their text on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await visit(page, "/exclusions?framework=jenkins&edit=1");
  for (const input of [field(page, "Attribute").last(), field(page, "Value").first()]) {
    expect(await input.evaluate((input) => input.scrollWidth - input.clientWidth)).toBe(0);
  }
});

test("a wall screen is filled, and not overrun", async ({ page }) => {
  await page.setViewportSize({ width: 3840, height: 2160 });
  await visit(page, "/");
  const fleet = await page.getByRole("region", { name: "Fleet" }).boundingBox();
  expect(fleet && fleet.x + fleet.width).toBeGreaterThan(3840 * 0.75);
  for (const section of Object.keys(SECTIONS)) {
    await openSection(page, section);
    await expectNoSidewaysScroll(page);
  }
});

test("the theme follows the system until it is chosen, and the choice lasts", async ({ page }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.querySelector("header")!).backgroundColor);
  await visit(page, "/fit");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(background).not.toBe(light);
  await button(page, "Light or dark").click();
  await expect.poll(background).toBe(light);
  await visit(page, "/roles");
  expect(await background()).toBe(light);
});

test("nothing moves when motion is to be reduced", async ({ page }) => {
  const moving = () =>
    page.evaluate(
      () =>
        [...document.querySelectorAll("*")]
          .map((element) => getComputedStyle(element))
          .filter((style) => style.animationName !== "none" || parseFloat(style.transitionDuration) > 0).length,
    );
  const expectStillOnRequest = async () => {
    await page.emulateMedia({ reducedMotion: "no-preference" });
    expect(await moving()).toBeGreaterThan(0);
    await page.emulateMedia({ reducedMotion: "reduce" });
    expect(await moving()).toBe(0);
  };
  await visit(page, "/");
  await expectStillOnRequest();

  await page.route("**/api/cluster", () => {});
  await page.reload();
  await expect(notice(page, "Reading the cluster")).toBeVisible();
  await expectStillOnRequest();
});
