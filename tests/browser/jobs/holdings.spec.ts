import { expect, test } from "../support/fixtures";
import { button, card, copied, expectRows, finding, link, main, menu, saying, table } from "../support/screen";
import { expectSays, gib, reach } from "./operator";

test("job 3: what has a framework that is gone left behind?", async ({ page }) => {
  await reach(page, menu(page, "Findings"), page.getByText("Show the requests that release it"));
  const leak = finding(page, "is gone but still reserves");
  await expect(leak).toHaveCount(1);
  await expectSays(leak, "kafka", "streaming", "db-4", "resource_id=broker-0", "kafka-log-0", "deletes its data");
  await expect(leak).toContainText(`8 CPU, ${gib(32768)} memory and ${gib(400000)} disk`);
  // A static reservation is no leak.
  await expect(main(page)).not.toContainText("edge-1");

  const requests = (await copied(button(leak, "Copy"))).trim().split("\n");
  expect(requests).toEqual([saying("DESTROY_VOLUMES"), saying("UNRESERVE_RESOURCES")]);
  expect(requests[0]).toContain("kafka-log-0");
  expect(requests[1]).toContain("broker-0");
  expect(requests[1]).not.toContain('"disk":');
});

test("job 4: can cassandra be offered what hdfs has reserved?", async ({ page }) => {
  await reach(page, menu(page, "Findings"));
  const exposed = finding(page, "cassandra can be offered");
  await expect(exposed).toHaveCount(1);
  await expectSays(exposed, "db-3", `4 CPU, ${gib(16384)} memory and ${gib(800000)} disk`, "hdfs-data-3", "datanode-3");
  await expect(exposed).not.toContainText(/db-[124]/);

  await menu(page, "Reservations").click();
  await page.getByRole("searchbox", { name: "Filter reservations" }).fill("datanode-");
  await expectRows(table(page, "Reservations"), "Agent", "Idle", "Can be offered to").toEqual([
    ["db-3", "all of it", saying("cassandra")],
    ["db-1", "none", expect.anything()],
    ["db-2", "none", expect.anything()],
  ]);
});

test("job 5: who holds resources with no task?", async ({ page }) => {
  await reach(page, menu(page, "Findings"));
  await expectSays(finding(page, "runs no task"), "reef", "evaluator", "web-4", `6 CPU and ${gib(16384)} memory`);

  await menu(page, "Reservations").click();
  await link(page, "With something idle").click();
  await expect(main(page)).toContainText(`Idle in all: 37 CPU, ${gib(196608)} memory and ${gib(1350000)} disk`);
  const idle = (cpus: number, mem: number, disk: number) => saying(`${cpus} CPU`, gib(mem), gib(disk));
  await expectRows(table(page, "Reservations"), "Agent", "Role", "Reserved", "Idle").toEqual(
    expect.arrayContaining([
      ["db-3", "storage", idle(4, 16384, 800000), "all of it"],
      ["web-8", saying("analytics/etl"), idle(2, 4096, 20000), "all of it"],
      ["web-8", "analytics", idle(6, 28672, 80000), "all of it"],
      ["db-4", "streaming", idle(8, 32768, 400000), "all of it"],
      ["edge-1", "public", idle(4, 8192, 50000), "all of it"],
    ]),
  );
});

test("job 11: what is idle but unusable?", async ({ page }) => {
  await reach(page);
  await expectSays(
    card(page, "Stranded capacity"),
    `83.9 CPU, ${gib(409096)} memory, 3.2 TiB disk`,
    "2 licences",
    "36% of the 234.4 CPU that is idle",
  );
  const causes = table(page, "Stranded capacity");
  await expect(causes.locator("tbody tr")).toHaveCount(6);
  await expectRows(causes, "Cause", "Agents", "CPU", "Memory").toEqual(
    expect.arrayContaining([
      [expect.stringMatching(/region/i), "burst-1, burst-2", "32", gib(131072)],
      [expect.stringMatching(/GPU/), "gpu-1", "16", gib(131072)],
      [expect.stringMatching(/drain/i), "web-5", "15.9", gib(65024)],
      [expect.stringMatching(/deactivated/i), "web-6", "8", gib(40960)],
      [expect.stringMatching(/reserved/i), "db-4, edge-1", "12", gib(32768 + 8192)],
      [expect.stringMatching(/minimum|small/i), "tiny-1", "0", "8 MiB"],
    ]),
  );
});
