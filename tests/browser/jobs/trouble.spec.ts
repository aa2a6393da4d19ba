import { expect, test } from "../support/fixtures";
import {
  expectPairs,
  expectRows,
  field,
  finding,
  headline,
  link,
  main,
  menu,
  readColumns,
  saying,
  table,
} from "../support/screen";
import { expectSays, gib, reach } from "./operator";

test.describe("job 9: after the failover", () => {
  test.use({ source: "failover" });

  test("who is back, and what the rest hold", async ({ page }) => {
    await reach(page, menu(page, "Frameworks"));
    await expect(headline(page)).toHaveText("6 frameworks have not come back since the failover");
    await expectSays(main(page), `63 CPU, ${gib(285432)} memory, ${gib(1600000)} disk`, "4 GPU", "11 orphaned tasks");
    const absent = ["hdfs", "cassandra", "spark-coarse", "spark-fine", "reef", "training"];
    await expectPairs(table(page, "Frameworks"), "Framework", "State").toEqual({
      marathon: "Active",
      ...Object.fromEntries(absent.map((name) => [name, "Not back"])),
    });
    await expectRows(table(page, "Operations"), "Id", "State", "Agent", "Made by").toEqual(
      expect.arrayContaining(
        ["reserve-cache", "create-cache"].map((id) => [id, saying("FINISHED"), "web-8", saying("Orphaned", "-0004")]),
      ),
    );
  });

  test("marathon has lost its constraints", async ({ page }) => {
    await reach(page, menu(page, "Exclusions"));
    await expectRows(table(page, "Frameworks and roles"), "Role", "Offerable", "Fail constraints").toContainEqual([
      "web/prod",
      "11",
      "0",
    ]);
  });

  test("orphaned work is marked, and charged to its role", async ({ page }) => {
    await reach(page, menu(page, "Allocations"), link(page, "List every task"));
    const orphans = async () => {
      const rows = await readColumns(table(page, "Tasks and executors"), "Name", "State");
      return rows.filter((row) => row[1] === "running, orphaned").map((row) => row[0]);
    };
    await expect
      .poll(async () => (await orphans()).sort())
      .toEqual([
        "cassandra-node",
        ...Array(2).fill("datanode"),
        "resnet",
        ...Array(4).fill("spark-executor"),
        ...["stage-0", "stage-1", "stage-2"],
      ]);
    await expectPairs(table(page, "Tasks and executors"), "Name", "State").toMatchObject({ evaluator: "orphaned" });
    const roles = expectPairs(table(page, "Allocations"), "Holder", "CPU");
    await roles.toMatchObject({ analytics: "26", batch: "10" });
    await roles.not.toHaveProperty(["*"]);
  });
});

test.describe("job 10: web-2 has maintenance and web-5 is drained", () => {
  test("what goes with them", async ({ page }) => {
    await reach(page, menu(page, "Plan"));
    await expect(link(page, "Maintenance in 24 h, for 2 h")).toBeVisible();
    await field(page, "Hosts").fill("web-2, web-5");
    await expectSays(main(page), `32 CPU, ${gib(131072)} memory and ${gib(1000000)} disk`, "No reservation is on them");
    await expectPairs(table(page, "Tasks and executors"), "Id", "Agent").toEqual({
      "storefront.3": "web-2",
      "checkout.4": "web-2",
      "spark-executor.17": "web-2",
      "stubborn-checkout.10": "web-5",
    });
    const losses = table(page, "What each framework loses");
    await expectRows(losses, "Role", "Eligible agents", "Zones lost", "Its work").toContainEqual([
      "web/prod",
      "5 → 4",
      "east-c",
      expect.stringMatching(/Mesos has room/),
    ]);
    await expect(headline(page)).toContainText(/Mesos has room for them elsewhere/);
  });

  test("what holds the drain up", async ({ page }) => {
    await reach(page, menu(page, "Findings"));
    await expectSays(finding(page, "is draining"), "web-5", "stubborn-checkout.10", "no deadline");
    await menu(page, "Agents").click();
    await expectPairs(table(page, "Agents"), "Host", "State").toMatchObject({
      "web-2.example.com": "Active Maintenance in 24 h",
      "web-5.example.com": "Draining",
    });
  });
});
