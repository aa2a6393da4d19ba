import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import type { Master } from "./support/master";
import {
  button,
  expectColumn,
  field,
  headline,
  link,
  openSection,
  saying,
  setHidden,
  table,
  visit,
} from "./support/screen";

/** Changes the cluster, and waits until the tab shows it. */
async function refresh(page: Page, master: Master) {
  master.rename("showcase", "renamed");
  await expect(page.getByRole("banner")).toContainText("renamed");
}

test("a refresh keeps the scroll, the focus and half-typed text", async ({ page, master, live }) => {
  await visit(page, `${live.url}/exclusions?framework=jenkins&edit=1`);
  await expect(page.getByRole("banner")).toContainText(/Read .* ago/);
  const value = field(page, "Value").first();
  await value.fill("ubu-22");
  for (let press = 0; press < 3; press++) await page.keyboard.press("ArrowLeft");
  await page.evaluate(() => scrollTo(0, 150));

  await refresh(page, master);
  expect(await page.evaluate(() => scrollY)).toBe(150);
  await expect(value).toBeFocused();
  await page.keyboard.type("ntu");
  await expect(value).toHaveValue("ubuntu-22");
});

test("a refresh keeps selected text and what is unfolded", async ({ page, master, live }) => {
  await visit(page, `${live.url}/findings`);
  await page.getByText("Show the requests that release it").click();
  const requests = page.getByText("DESTROY_VOLUMES");
  await requests.selectText();
  const selection = () => page.evaluate(() => String(getSelection()));
  const before = await selection();
  expect(before).toContain("kafka-log-0");

  await refresh(page, master);
  await expect(requests).toBeInViewport();
  expect(await selection()).toBe(before);
});

test("commands that change do not stay under a focused Copy button", async ({ page, master, live }) => {
  await visit(page, `${live.url}/findings`);
  await page.getByText("Show the requests that release it").click();
  await button(page, "Copy").focus();
  master.rename("kafka-log-0", "kafka-log-1");
  await expect(page.getByText("DESTROY_VOLUMES")).toContainText("kafka-log-1");
  await expect(button(page, "Copy")).toBeVisible();
  await expect(button(page, "Copy")).not.toBeFocused();
});

test("a refresh keeps the focus in a table of tasks", async ({ page, master, live }) => {
  await visit(page, `${live.url}/frameworks/marathon`);
  const agent = link(table(page, "Tasks and executors"), "web-5");
  await agent.focus();
  await refresh(page, master);
  await expect(agent).toBeFocused();
  await expect(agent).toBeInViewport();
});

test("a hidden tab asks for nothing, and catches up when it is shown", async ({ page, master, live }) => {
  // The count is kept in the page, so that no request can be on its way to it.
  await page.clock.install();
  await visit(page, live.url);
  await setHidden(page, true);
  const requests = await page.evaluateHandle(() => {
    const [counter, send] = [{ count: 0 }, fetch];
    window.fetch = (...args) => (counter.count++, send(...args));
    return counter;
  });
  master.rename("showcase", "renamed");
  await page.clock.runFor(60_000);
  expect(await requests.jsonValue()).toEqual({ count: 0 });

  await setHidden(page, false);
  await expect(page.getByRole("banner")).toContainText("renamed");
  expect((await requests.jsonValue()).count).toBeGreaterThan(0);
});

test("Changes tells what happened since the tab was opened", async ({ page, master, live }) => {
  await visit(page, live.url);
  await openSection(page, "Changes");
  await expect(headline(page)).toHaveText("Nothing has changed since this tab was opened");
  master.rename("ubuntu-22.4", "ubuntu-22.04");
  await expect(headline(page)).toContainText(/changes? since this tab was opened/);
  await expectColumn(table(page, "Changes"), "What").toContainEqual(saying("jenkins", "ubuntu-22.04"));
});
