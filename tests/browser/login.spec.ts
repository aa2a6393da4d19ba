import { expect, test } from "./support/fixtures";
import { recorded } from "./support/programs";
import {
  button,
  card,
  chooseFiles,
  downloaded,
  drawn,
  expectColumn,
  headline,
  link,
  menu,
  openSection,
  notice,
  setHidden,
  signIn,
  table,
  visit,
} from "./support/screen";

const LOGIN = "Sign in to offerscope";

test.describe("on a master with logins", () => {
  test.beforeEach(({ master }) => void (master.isSecured = true));

  for (const base of ["", "/ops/mesos"]) {
    test(`a deep link under ${base}/ survives the login, and signing out ends it`, async ({
      page,
      master,
      serve,
      guard,
    }) => {
      guard.expect(/status of 40[13].*\/login/);
      const { url } = await serve(master.url, "--auth", "mesos", "--base-path", base || "/");
      const address = `${url}/exclusions?framework=shop&role=web&agent=node-3`;
      await visit(page, address);
      await expect(headline(page)).toHaveText(LOGIN);
      await expect(notice(page, "needs a login")).toBeVisible();
      await signIn(page, "admin", "wrong");
      await expect(page.getByRole("alert")).toBeVisible();
      await expect(page.getByLabel("Principal")).toHaveValue("admin");
      await signIn(page, "admin");
      await expect(card(page, "node-3")).toContainText("rack != r3");
      await expect(page).toHaveURL(address);
      await expect(notice(page, "You see part of this cluster")).toBeHidden();
      expect(await page.evaluate(() => document.cookie)).toBe("");

      await button(page, "Sign out").click();
      await expect(notice(page, "You have signed out")).toBeVisible();
      await visit(page, address);
      await expect(headline(page)).toHaveText(LOGIN);
    });
  }

  test("a master's 401 brings the login page without any flag", async ({ page, live, guard }) => {
    guard.expect(/status of 401.*\/api\/cluster/);
    await page.goto(`${live.url}/frameworks`);
    await signIn(page, "admin");
    await expectColumn(table(page, "Frameworks"), "Framework").toEqual(["salary-run", "shop"]);
  });

  test("a login that ends under an open tab comes back to the same place", async ({ page, master, serve, guard }) => {
    guard.expect(/status of 401.*\/api\/cluster/);
    await visit(page, `${(await serve(master.url, "--auth", "mesos")).url}/agents`);
    await signIn(page, "admin");
    await page.getByRole("searchbox").fill("rack:r2");
    await button(page, "Light or dark").click();
    await page.context().clearCookies();
    await expect(headline(page)).toHaveText(LOGIN);
    await expect(notice(page, "Your session has ended")).toBeVisible();
    await expect(page.getByLabel("Principal")).toHaveValue("admin");
    await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
    await signIn(page, "admin");
    await expectColumn(table(page, "Agents"), "Host").toEqual(["node-2"]);
  });

  for (const hears of [true, false]) {
    test(`a hidden tab drops one login's data for the next, ${hears ? "at once" : "when it is shown"}`, async ({
      page,
      context,
      master,
      serve,
    }) => {
      if (!hears) await page.addInitScript("BroadcastChannel.prototype.__defineSetter__('onmessage', () => {})");
      const { url } = await serve(master.url, "--auth", "mesos");
      await visit(page, `${url}/frameworks`);
      await signIn(page, "admin");
      await expect(link(page, "salary-run")).toBeVisible();
      await setHidden(page, true);

      const other = await context.newPage();
      await visit(other, url);
      await button(other, "Sign out").click();
      await signIn(other, "alice");
      await expect(notice(other, "You see part of this cluster")).toBeVisible();

      if (!hears) await setHidden(page, false);
      await expect(notice(page, "You see part of this cluster")).toBeVisible();
      await openSection(page, "Changes");
      await expect(headline(page)).toHaveText("Nothing has changed since this tab was opened");
      await expect(page.locator("body")).not.toContainText(/payroll|salary-run/);
    });
  }

  test("a partial view is announced on every page, and claims nothing stranded", async ({ page, master, serve }) => {
    await visit(page, (await serve(master.url, "--auth", "mesos")).url);
    await signIn(page, "alice");
    await expect(page.getByRole("main")).toContainText("What is stranded is unknown");
    await expect(page.getByRole("main")).not.toContainText("No role has");
    for (const section of ["Findings", "Exclusions", "Roles", "Reservations", "Allocations", "Agents", "Frameworks"]) {
      await openSection(page, section);
      await expect(notice(page, "You see part of this cluster")).toBeVisible();
      await expect(page.locator("body")).not.toContainText(/payroll|salary-run/);
    }
  });
});

test("links, reloads, tasks and files work under --base-path", async ({ page, serve }) => {
  const { url } = await serve(recorded("showcase"), "--base-path", "/ops/mesos");
  const paths: string[] = [];
  page.on("request", (request) => paths.push(request.url()));
  await visit(page, url);
  await menu(page, "Roles").click();
  await link(table(page, "Roles"), "web/prod").click();
  await expect(page).toHaveURL(/\/ops\/mesos\/roles\/web\/prod$/);
  await page.reload();
  await expect(headline(page)).toContainText("Role web/prod");
  await visit(page, `${url}/frameworks/reef`);
  await expectColumn(table(page, "Tasks and executors"), "Name").toEqual(["evaluator"]);

  await menu(page, "Save and open").click();
  await chooseFiles(page, "Open a saved file", await downloaded(button(page, "Save a snapshot")));
  await expect(notice(page, "You are looking at")).toBeVisible();
  await drawn(page);
  expect(paths.filter((one) => one.startsWith("http") && !one.startsWith(url))).toEqual([]);
});
