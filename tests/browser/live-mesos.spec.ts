// Pages hold still while a real cluster moves under them.
import { expect, OFTEN } from "./support/fixtures";
import { test } from "./support/lab";
import * as screen from "./support/screen";

const { button, card, copied, expectColumn, expectRows, finding, link, saying, table, visit } = screen;

test.describe.configure({ mode: "default" });

test("a reservation made on live Mesos appears in an open tab", async ({ mesos, page, serve, request }) => {
  await visit(page, `${(await serve(mesos.url, ...OFTEN)).url}/reservations`);
  await expect(screen.main(page)).not.toContainText("newcomer");

  const reservation = { type: "DYNAMIC", role: "newcomer", labels: { labels: [{ key: "ticket", value: "42" }] } };
  const resources = [{ name: "cpus", type: "SCALAR", scalar: { value: 1.5 }, reservations: [reservation] }];
  const data = { type: "RESERVE_RESOURCES", reserve_resources: { agent_id: { value: mesos.agent }, resources } };
  await expect(await request.post(`${mesos.url}/api/v1`, { data })).toBeOK();

  await expectRows(table(page, "Reservations"), "Agent", "Role", "Labels", "Reserved").toContainEqual([
    "node-1",
    "newcomer",
    saying("ticket=42"),
    "1.5 CPU",
  ]);
});

test("a focused Copy button keeps its own commands when another leak appears", async ({ mesos, page, serve }) => {
  await mesos.run("leak zebra node-2.example.com");
  await visit(page, `${(await serve(mesos.url, ...OFTEN)).url}/findings?kind=leaked_reservation`);
  await finding(page, /zebra/).getByText("Show the requests that release it").click();
  const copy = button(finding(page, /zebra/), /^Cop(y|ied)$/);
  await copy.focus();

  await mesos.run("leak aardvark node-4.example.com");
  await expect(page.getByRole("article").first()).toContainText("aardvark");
  await expect(copy).toBeFocused();
  await expect(button(finding(page, /aardvark/), "Copy")).toBeHidden();
  const commands = await copied(copy);
  expect(commands).toContain("zebra-data");
  expect(commands).not.toContain("aardvark");
});

test("a focused role stays that role as the line moves", async ({ mesos, page, serve }) => {
  await visit(page, `${(await serve(mesos.url, ...OFTEN)).url}/roles`);
  const queue = table(page, "Who is next");
  await link(queue, "web").focus();
  const row = queue.getByRole("row").filter({ has: link(page, "web") });
  const place = (await row.getAttribute("aria-rowindex")) ?? "";

  await mesos.run("launch lean 1");
  await expect(link(queue, "lean").first()).toBeVisible();
  await expect(row).not.toHaveAttribute("aria-rowindex", place);
  await expect(link(queue, "web")).toBeFocused();
});

test("a filter box stays when its table grows short", async ({ mesos, page, serve }) => {
  await mesos.run("launch shop 7");
  await visit(page, `${(await serve(mesos.url, ...OFTEN)).url}/frameworks/shop?work=tasks`);
  const work = card(page, "Tasks and executors");
  await work.getByRole("searchbox").fill("job-");
  await expect(work).toContainText("7 of 7");

  await mesos.run("kill shop job-3");
  await expect(work).toContainText("6 of 6");
  await work.getByRole("searchbox").clear();
  await expect(work).not.toContainText("6 of 6");
  await expectColumn(table(page, "Tasks and executors"), "Name").toHaveLength(6);
  await expect(work.getByRole("searchbox")).toBeFocused();
});

test("a role that is forbidden GPUs, and has none, is not in trouble", async ({ mesos, page, serve, request }) => {
  const quota_configs = [{ role: "idle", limits: { gpus: { value: 0 } } }];
  const data = { type: "UPDATE_QUOTA", update_quota: { quota_configs } };
  await expect(await request.post(`${mesos.url}/api/v1`, { data })).toBeOK();
  await visit(page, `${(await serve(mesos.url)).url}/roles`);
  await expectRows(table(page, "Roles"), "Role", "Limit").toContainEqual(["idle", "0 GPU"]);
  await expect(screen.headline(page)).toHaveText("No role is at a limit or under a guarantee");
});
