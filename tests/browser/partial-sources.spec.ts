import { expect, test } from "./support/fixtures";
import {
  card,
  expectPairs,
  expectRows,
  headline,
  link,
  main,
  menu,
  openSection,
  notice,
  readColumns,
  table,
  visit,
} from "./support/screen";

test.describe("a lone /roles", () => {
  test.use({ source: "showcase/master/roles.json" });

  test("says that agents and frameworks are unknown, and draws no zeros", async ({ page }) => {
    await visit(page, "/");
    await expect(notice(page, "Unknown here")).toContainText(/agents.*frameworks/i);
    await expect(main(page)).not.toContainText(/\b0 (agents|frameworks|tasks)|\b0%/);
    await expect(card(page, "CPU")).toHaveCount(0);
    for (const section of ["Exclusions", "Reservations", "Allocations", "Agents", "Frameworks", "Will it fit"]) {
      await openSection(page, section);
      await expect(page).toHaveTitle(new RegExp(`^${section}`));
      await expect(headline(page)).toContainText("This source");
      await expect(page.getByRole("table")).toHaveCount(0);
    }
    await link(page, "See what this source lacks").click();
    await expect(card(page, "Unknown in this source")).toContainText(/agents/i);
  });

  test("gives no all-clear when no check could run", async ({ page }) => {
    await visit(page, "/findings");
    await expect(notice(page, "Not checked")).toContainText("no offers");
    await expect(headline(page)).not.toContainText("Nothing was found");
  });

  test("shows the quota that it has", async ({ page }) => {
    await visit(page, "/roles");
    await expectPairs(table(page, "Roles"), "Role", "Limit").toMatchObject({
      batch: expect.stringContaining("10 CPU"),
      ci: "no limit",
    });
  });
});

test.describe("a lone /slaves", () => {
  test.use({ source: "showcase/master/slaves.json" });

  test("shows capacity, and claims nothing about frameworks", async ({ page }) => {
    await visit(page, "/");
    await expect(card(page, "CPU")).toContainText("75.6 of 310 allocated");
    await expect(card(page, "CPU")).not.toContainText("stranded");
    await expect(main(page)).toContainText("What is stranded is unknown");
    await expect(main(page)).not.toContainText(/\b0 (frameworks|tasks)/);
    await menu(page, "Agents").click();
    await expectPairs(table(page, "Agents"), "Host", "Tasks").toMatchObject({ "web-2.example.com": "unknown" });
    await menu(page, "Findings").click();
    await expect(notice(page, "Not checked")).toContainText("leaked reservation");
    await expect(main(page)).not.toContainText("is gone");
  });

  test("does not say that a framework has left", async ({ page }) => {
    await visit(page, "/frameworks/marathon");
    await expect(headline(page)).toHaveText("This source lists no frameworks");
    await visit(page, "/roles/ci");
    await expect(main(page)).toContainText("This source does not list all roles");
  });

  test("does not say that nobody uses a reservation that is in use", async ({ page }) => {
    await visit(page, "/reservations?q=datanode-1");
    await expectRows(table(page, "Reservations"), "Idle", "Used by").toEqual([["none", "unknown"]]);
  });
});

test.describe("a lone /state-summary", () => {
  test.use({ source: "showcase/master/state-summary.json" });

  test("counts tasks that it cannot list, and gives no verdicts", async ({ page }) => {
    await visit(page, "/agents/web-2.example.com");
    await expect(main(page)).toContainText("It runs 3 tasks");
    await expect(card(page, "Tasks and executors")).toContainText("Unknown here");
    await menu(page, "Exclusions").click();
    await expect(headline(page)).toHaveText("This source has too little data to show who is offered what");
    await menu(page, "Roles").click();
    await expectPairs(table(page, "Roles"), "Role", "Limit").toMatchObject({ storage: "unknown" });
  });

  test("invents no idle reservation", async ({ page }) => {
    await visit(page, "/");
    await expectPairs(table(page, "Every resource"), "Resource", "Reserved, idle").toMatchObject({
      CPU: expect.stringMatching(/^(37|unknown)$/),
    });
  });

  test("keeps unknown apart from none", async ({ page }) => {
    await visit(page, "/frameworks/hdfs");
    await expect(card(page, "About")).toContainText(/Principal\s*unknown\s*User\s*unknown/);
  });
});

test.describe("a lone /state", () => {
  test.use({ source: "showcase/master/state.json" });

  test("says at the top that quota is unknown, and ticks no agent for it", async ({ page }) => {
    await visit(page, "/exclusions?framework=reef");
    await expect(headline(page)).toContainText("if quota allows");
    await expect(notice(page, "Unknown in this source")).toContainText("Quota");
    await expect(notice(page, "Unknown in this source")).toBeInViewport();
    await expect(card(page, "Where agents drop out").getByRole("option", { name: /^Quota/ })).toContainText("unknown");
    const marks = await readColumns(table(page, "Every reason, like agents grouped"), "Quota");
    expect(new Set(marks.flat())).toEqual(new Set(["unknown"]));
  });
});

test.describe("Mesos 1.4", () => {
  test.use({ source: "showcase-1.4.3" });

  test("does not claim that a role's children count against its quota", async ({ page }) => {
    for (const address of ["/roles", "/roles/web"]) {
      await visit(page, address);
      await expect(main(page)).toContainText("quota ignores sub-roles");
      await expect(main(page)).not.toContainText("counts a role's children");
    }
  });
});
