// A count leads to as many things as it says, and a total is of what is shown.
import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { expect, OFTEN, test } from "./support/fixtures";
import { inflate } from "./support/programs";
import * as screen from "./support/screen";

const { button, card, expectColumn, field, headline, link, main, table, visit } = screen;

/** Follows the first link of this name, and gives the number in it. */
async function follow(page: Page, address: string, name: RegExp) {
  await visit(page, address);
  const counted = link(main(page), name).first();
  const number = Number(/\d[\d,]*/.exec(await counted.innerText())?.[0].replace(",", ""));
  expect(number).toBeGreaterThan(0);
  await counted.click();
  return number;
}

const expectRowCount = (page: Page, name: string, rows: number) =>
  expect(table(page, name)).toHaveAttribute("aria-rowcount", String(rows + 1));

test.describe("in the demo", () => {
  test.use({ source: "demo" });

  for (const [address, name] of [
    ["/findings", /^\d+ findings$/],
    ["/", /lesser findings/],
  ] as const) {
    test(`${name} on ${address} leads to that many findings`, async ({ page }) => {
      const findings = await follow(page, address, name);
      await expect(page.getByRole("article")).toHaveCount(findings);
    });
  }

  for (const [address, name, list] of [
    ["/", /^11 frameworks$/, "Frameworks"],
    ["/", /^\d frameworks$/, "Frameworks and roles"],
    ["/", /^22 tasks$/, "Tasks and executors"],
    ["/", /^19 agents$/, "Agents"],
    ["/?at=failover", /^\d+ agents$/, "Agents"],
    ["/changes?at=failover", /^\d+ more$/, "Agents"],
    ["/plan?hosts=zone:east-a", /^\d+ more$/, "Agents"],
    ["/frameworks", /^[2-9]$/, "Tasks and executors"],
    ["/allocations?framework=marathon", /^\d$/, "Tasks and executors"],
    ["/plan?hosts=zone:east-a", /^\d$/, "Tasks and executors"],
  ] as const) {
    test(`${name} on ${address} leads to that many rows`, async ({ page }) => {
      const rows = await follow(page, address + (address === "/frameworks" ? "?columns=open_agents" : ""), name);
      await expectRowCount(page, list, rows);
    });
  }
});

for (const agents of [380, 3800]) {
  test(`the agents of a finding are a link, among ${agents} agents`, async ({ page, serve }, { outputDir }) => {
    await inflate(outputDir, agents);
    const address = `${(await serve(outputDir)).url}/findings?kind=leaked_reservation`;
    await expectRowCount(page, "Agents", await follow(page, address, /^\d+ agents$/));
  });
}

test("a filtered table adds up the rows that it shows", async ({ page }) => {
  await visit(page, "/allocations?role=web&list=tasks");
  const work = card(page, "Tasks and executors");
  await expect(work).toContainText("Together they hold 12.6 CPU");
  await work.getByRole("searchbox").fill("checkout");
  await expect(work).toContainText("Together they hold 0.5 CPU");
});

test("two counts of the same agents say why they differ", async ({ page }) => {
  await visit(page, "/exclusions?framework=marathon&role=web/staging");
  await expect(main(page)).toContainText("9 by its constraints (10 fail them, with 1 counted under another reason)");
  await expect(main(page)).toContainText("the same 10");
});

test("a filter finds all that a row shows", async ({ page }) => {
  await visit(page, "/reservations?q=spark-coarse");
  await expectColumn(table(page, "Reservations"), "Can be offered to").toContainEqual(screen.saying("spark-coarse"));
  await visit(page, "/allocations?list=tasks&work-q=2.5");
  await expectColumn(table(page, "Tasks and executors"), "CPU").toContain("2.5");
});

test("a pasted id opens its own agent, and a search takes a list's terms", async ({ page }) => {
  await visit(page, "/agents/web-2.example.com");
  const id = await screen.copied(button(page, "Copy id"));
  expect(id).toMatch(/-S1$/);
  await visit(page, "/roles");
  await field(page, "Search").fill(id);
  await page.keyboard.press("Enter");
  await expect(headline(page)).toHaveText("web-2.example.com");

  await field(page, "Search").fill("web");
  await expect(page.getByRole("option").filter({ hasText: /^web-\d\.example/ })).toHaveCount(8);
  await field(page, "Search").fill("state:draining");
  await page.keyboard.press("Enter");
  await expectColumn(table(page, "Agents"), "State").toEqual([screen.saying("Draining")]);
});

for (const [name, value] of [
  ["role", "web"],
  ["zone", "east-a"],
  ["rack", "hall 1, row 2"],
]) {
  test(`a group of the fleet opens its own agents under ${name}:${value}`, async ({ page, master, serve }) => {
    master.rename("rack", name);
    master.rename("r1", value);
    await visit(page, `${(await serve(master.url, ...OFTEN)).url}/?by=${name}`);
    const group = link(card(page, "Fleet"), value);
    const tiles = await group.locator("..").getByRole("link", { name: /: / }).allInnerTexts();
    expect(tiles.length).toBeGreaterThan(0);
    await group.click();
    await expectColumn(table(page, "Agents"), "Host").toEqual(tiles.map((tile) => `${tile.trim()}.example.com`));
  });
}

for (const [address, name, heading, row] of [
  [
    "/reservations?q=kafka",
    "Reservations",
    /CPU reserved,Memory reserved \(MB\),Disk reserved \(MB\)/,
    /,8,32768,400000,/,
  ],
  ["/roles", "Roles", /CPU consumed,Memory consumed \(MB\).*CPU limit.*Weighted share \(%\)/, /^batch,10,\d+,/m],
  ["/", "Every resource", /Allocated,On offer/, /^Memory \(MB\),\d+,\d+,\d+,\d+,\d+\r?$/m],
] as const) {
  test(`the CSV file of ${name} has numbers, and names their units`, async ({ page }) => {
    await visit(page, address);
    const csv = readFileSync(await screen.downloaded(button(card(page, name), "CSV")), "utf8");
    expect(csv.split("\n")[0]).toMatch(heading);
    expect(csv).toMatch(row);
    expect(csv).not.toMatch(/GiB|TiB/);
  });
}
