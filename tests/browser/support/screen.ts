// Finds and reads what a user sees.
import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";

type Scope = Page | Locator;
type Name = string | RegExp;

export const headline = (page: Page) => page.getByRole("heading", { level: 1 });
export const main = (page: Page) => page.getByRole("main");
export const link = (scope: Scope, name: Name) => scope.getByRole("link", { name, exact: true });
export const button = (scope: Scope, name: Name) => scope.getByRole("button", { name, exact: true });
export const card = (scope: Scope, name: Name) => scope.getByRole("region", { name, exact: true });
export const table = (scope: Scope, name: Name) => scope.getByRole("table", { name, exact: true });
export const field = (scope: Scope, name: Name) => scope.getByRole("combobox", { name, exact: true });
export const menu = (page: Page, name: string) => link(page.getByRole("navigation"), name);
export const tab = (page: Page, name: string) => link(page.getByRole("group", { name: "Related pages" }), name);
export const picture = (page: Page, title: string) => page.getByRole("listbox", { name: `Picture: ${title}` });
export const mark = (page: Page, title: string, name: Name) => picture(page, title).getByRole("option", { name });
export const notice = (page: Page, text: Name) => page.getByRole("status").filter({ hasText: text });
export const finding = (page: Page, text: Name) =>
  page.getByRole("article").filter({ has: page.getByRole("heading", { name: text }) });

/** Waits until the page is drawn, with its tasks if it lists any. */
export async function drawn(page: Page) {
  await expect(headline(page)).toBeVisible();
  await expect(page.getByText(/Loading the tasks…|Adding up the history…/)).toHaveCount(0);
  await expect(page.getByRole("progressbar")).toHaveCount(0);
}

const HOLDER_OF: Record<string, string> = { "Will it fit": "Plan", Changes: "Timeline" };

/** By the menus, and by a tab if another page holds it. */
export async function openSection(page: Page, name: string) {
  const holder = HOLDER_OF[name];
  await menu(page, holder ?? name).click();
  if (holder) await tab(page, name).click();
  await expect(holder ? tab(page, name) : menu(page, name)).toHaveAttribute("aria-current", holder ? "true" : "page");
}

export async function visit(page: Page, address: string) {
  await page.goto(address);
  await drawn(page);
}

/** The text of some columns, for each row that is drawn. */
export function readColumns(table: Locator, ...titles: string[]) {
  return table.evaluate((table: HTMLTableElement, titles) => {
    const said = (cell: HTMLElement) => cell.innerText.replace(/\s+/g, " ").trim();
    const [head, ...rows] = [...table.rows].filter((row) => !row.ariaHidden).map((row) => [...row.cells].map(said));
    const places = titles.map((title) => head.findIndex((one) => one.replace(/ [↑↓]$/, "") === title));
    return rows.map((row) => places.map((place) => row[place] ?? `no such column among ${head}`));
  }, titles);
}

/** Polls the rows of some columns. */
export const expectRows = (table: Locator, ...titles: string[]) => expect.poll(() => readColumns(table, ...titles));

export const expectColumn = (table: Locator, title: string) =>
  expect.poll(async () => (await readColumns(table, title)).flat());

/** Polls a table as an object: what one column says, by what another does. */
export const expectPairs = (table: Locator, key: string, value: string) =>
  expect.poll(async () => Object.fromEntries(await readColumns(table, key, value)));

/** Stands for a cell that says all of these, in this order. */
export const saying = (...parts: string[]) =>
  expect.stringMatching(parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(".*"));

export async function copied(copyButton: Locator) {
  const page = copyButton.page();
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await copyButton.click();
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe("");
  return read();
}

/** Clicks, and gives the path of the file that the browser saved. */
export async function downloaded(control: Locator) {
  const [download] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return download.path();
}

export async function chooseFiles(page: Page, label: string, ...files: string[]) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByText(label, { exact: true }).click(),
  ]);
  await chooser.setFiles(files);
}

/** Drags files or folders from the desktop, through the browser's own input. */
export async function dropFiles(page: Page, ...files: string[]) {
  const devtools = await page.context().newCDPSession(page);
  const drag = { x: 700, y: 400, data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver"] as const)
    await devtools.send("Input.dispatchDragEvent", { type, ...drag });
  await expect(page.getByText("Nothing is uploaded.")).toBeVisible();
  await devtools.send("Input.dispatchDragEvent", { type: "drop", ...drag });
}

/** Headless Chromium never hides a tab. */
export const setHidden = (page: Page, hidden: boolean) =>
  page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    Object.defineProperty(document, "visibilityState", { value: hidden ? "hidden" : "visible", configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, hidden);

export async function signIn(page: Page, name: string, password = `${name}-password`) {
  await page.getByLabel("Principal").fill(name);
  await page.getByLabel("Secret").fill(password);
  await button(page, "Sign in").click();
}

/** Runs axe in both themes. A violation fails the test, which goes on to find the rest. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    // Some colours fade from one theme to the other, and halfway they belong to neither.
    await page.waitForFunction(() => !document.getAnimations().some((one) => one instanceof CSSTransition));
    // The pages have no frames, and so need no second tab to gather results in.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    // Only colours differ between the themes.
    const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect.soft(found, `axe on ${page.url()}, ${colorScheme}`).toEqual([]);
  }
}

export async function expectNoSidewaysScroll(page: Page) {
  const excess = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  expect.soft(excess, `pixels beyond the screen on ${page.url()}`).toBe(0);
}
