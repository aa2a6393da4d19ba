import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures";
import {
  card,
  expectPairs,
  expectRows,
  field,
  finding,
  headline,
  link,
  main,
  menu,
  notice,
  readColumns,
  saying,
  tab,
  table,
} from "../support/screen";
import { expectSays, gib, reach } from "./operator";

const seeWhy = (page: Page, text: string) =>
  link(card(page, "Needs attention").getByRole("listitem").filter({ hasText: text }), "See why");

test("job 1: why is jenkins offered nothing?", async ({ page }) => {
  await reach(page, seeWhy(page, "jenkins can be offered no agent"));
  await expectSays(headline(page), "jenkins", /no agent|none/);
  await expect(card(page, "Where agents drop out")).toContainText("19 withheld");
  const fixes = page.getByRole("group", { name: "Checked fix" });
  await expectSays(fixes.first(), "os == ubuntu-22.04", "rack =~ r.*", "7 match, 4 offerable");
  await page.getByText("other ways, checked too").click();
  await expect(fixes.filter({ hasText: "@ZONE" })).toContainText("1 offerable");

  await link(fixes.first(), "Try it").click();
  await expect(notice(page, "this is not real")).toContainText("4 agents gained (web-1, web-2, web-3 and web-4)");
});

test("job 2: which agents can marathon have in web/prod, and why not the rest?", async ({ page }) => {
  const prod = page.getByRole("row").filter({ has: link(page, "web/prod") });
  await reach(page, menu(page, "Exclusions"), link(prod, "Explain"), link(page, "List each agent"));
  const agents = table(page, "Every reason, agent by agent");
  const each = (hosts: string[], value: unknown) => Object.fromEntries(hosts.map((host) => [host, value]));
  const [web, db, gpu] = [
    ["web-7", "web-8"],
    ["db-1", "db-2", "db-3", "db-4"],
    ["gpu-1", "gpu-2"],
  ];
  await expectPairs(agents, "Agents", "Verdict").toEqual({
    ...each(["web-1", "web-2", "web-3", "web-4", "legacy-1"], "Offerable"),
    ...each([...web, ...db, ...gpu, "web-5", "web-6", "burst-1", "burst-2", "edge-1", "tiny-1"], "Withheld"),
  });
  await expectPairs(agents, "Agents", "Why").toMatchObject({
    ...each(web, saying("ubuntu-20.04")),
    ...each(db, saying("class")),
    ...each(gpu, expect.stringMatching(/^(?=.*class)(?=.*GPU_RESOURCES)/)),
    ...each(["burst-1", "burst-2"], expect.stringMatching(/^(?=.*west)(?=.*REGION_AWARE)/)),
    "web-5": expect.stringMatching(/draining/i),
    "web-6": expect.stringMatching(/deactivated/i),
    "edge-1": saying("reserved", "public"),
    "tiny-1": expect.stringMatching(/^(?=.*8 MiB)(?=.*minimum)/),
  });
  await expect(page.getByText("The allocator's own lists")).toHaveText(/excluded_by_attribute_constraints 8$/);
});

test("job 6: why is spark-fine offered nothing?", async ({ page }) => {
  const row = page.getByRole("row", { name: /^spark-fine batch/ });
  await reach(page, menu(page, "Exclusions"), link(row, "Explain"));
  await expectSays(headline(page), "spark-fine", /no agent|none/);
  await expectSays(
    main(page),
    `batch is at its limit of 10 CPU and ${gib(21248)}`,
    "reef holds 6 CPU and spark-fine 4",
  );
  await expect(page.getByRole("group", { name: "Checked fix" }).first()).toContainText(/raise the limit of batch/i);

  await menu(page, "Findings").click();
  await expect(finding(page, "batch is at its limit")).toContainText("Shut down the idle executors of reef");
});

test("job 7: guarantees, limits, and who is next", async ({ page }) => {
  await reach(page, menu(page, "Roles"));
  await expect(headline(page)).toHaveText("batch is at its limit; ml and storage are under their guarantees");
  const roles = table(page, "Roles");
  await expectPairs(roles, "Role", "Consumed").toMatchObject({
    storage: saying("28 of 40 CPU"),
    ml: saying("4 of 6 GPU"),
    batch: saying("10 of 10 CPU"),
    web: saying("12.6 of 64 CPU"),
  });
  await expectPairs(roles, "Role", "Weighted share").toMatchObject({
    "*": "0%",
    ci: "0%",
    web: saying("1.35%"),
    "web/staging": saying("0.68%"),
    "web/prod": saying("3.39%"),
    batch: saying("6.45%"),
    storage: saying("10.42%"),
    analytics: "33.33% by licences",
    ml: saying("50%"),
  });
  const queue = table(page, "Who is next");
  await expectRows(queue, "Role").toEqual(
    ["storage", "ml", "*", "ci", "web/staging", "web/prod", "batch", "analytics/etl", "analytics"].map((role) => [
      role,
    ]),
  );
  await expectPairs(queue, "Role", "Frameworks, in order").toMatchObject({ storage: "cassandra and hdfs" });
});

test("job 8: does 8 CPU and 32 GiB fit in analytics?", async ({ page }) => {
  await reach(page, menu(page, "Plan"), tab(page, "Will it fit"));
  await field(page, "Size of one task").fill("cpus:8;mem:32768");
  await field(page, "Role").fill("analytics");
  const places = table(page, "Where Mesos has room");
  const needs = async () =>
    (await readColumns(places, "Agent", "Copies", "Needs the capability")).filter((row) => row[2]);
  await expect
    .poll(async () => (await needs()).sort())
    .toEqual([
      ["burst-1", "2", "REGION_AWARE"],
      ["burst-2", "2", "REGION_AWARE"],
      ["gpu-1", "2", "GPU_RESOURCES"],
      ["gpu-2", "4", "GPU_RESOURCES"],
    ]);

  await field(page, "Framework").selectOption("spark-coarse");
  await expectSays(headline(page), "8 copies", "7 agents");
  await expectPairs(places, "Agent", "Copies").toEqual({
    "legacy-1": "2",
    ...Object.fromEntries(["db-1", "db-2", "db-3", "web-3", "web-7", "web-8"].map((host) => [host, "1"])),
  });
  await expectPairs(table(page, "Near misses"), "Agent", "By how much").toMatchObject({ "web-4": "0.6 CPU short" });
  await expectPairs(table(page, "Has room, but is withheld"), "Agent", "Why").toMatchObject({
    "web-5": expect.stringMatching(/draining/i),
    "web-6": expect.stringMatching(/deactivated/i),
  });
});
