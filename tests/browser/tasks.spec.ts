// What failed, why, its log and what it uses, on real Mesos in motion.
import { readFile } from "node:fs/promises";
import { expect, OFTEN } from "./support/fixtures";
import { test } from "./support/lab";
import * as screen from "./support/screen";

const { card, expectColumn, field, headline, link, main, table, visit } = screen;

test.describe.configure({ mode: "default" });

const AGENTS = ["--agent-networks", "127.0.0.0/8"];

test("a crash loop leads from the overview to one task's statuses", async ({ mesos, page, serve }) => {
  await visit(page, (await serve(mesos.url, ...OFTEN)).url);
  const loop = page.getByRole("listitem").filter({ hasText: /billing failed \d+ times/ });
  await expect(loop).toContainText("Command exited with status 1", { timeout: 60_000 });
  await expect(main(page)).toContainText("etl fails only on node-3");
  await link(loop, "See the tasks").click();

  await expectColumn(table(page, "Tasks by name"), "Name").toEqual(["billing"]);
  await link(table(page, "Each task"), /^billing\./)
    .last()
    .click();
  await expect(headline(page)).toContainText("billing failed on node-");
  await expectColumn(table(page, "Statuses"), "State").toEqual(["running", "failed"]);
  await expect(card(page, "Logs and files")).toContainText("--agent-networks");
});

test("search and the bad host's page find the failures, and no tab downloads every task", async ({
  mesos,
  page,
  serve,
}) => {
  const { url } = await serve(mesos.url, ...OFTEN);
  const asked: string[] = [];
  page.on("request", (request) => asked.push(new URL(request.url()).pathname));
  await visit(page, url);
  await field(page, "Search").fill("billin");
  await page.getByRole("option", { name: /^billing \d+ tasks?/ }).click();
  await link(table(page, "Each task"), /^billing\./)
    .last()
    .click();
  await expect(table(page, "Statuses")).toBeVisible();
  expect(asked).not.toContain("/api/tasks");

  await visit(page, `${url}/agents/node-3.example.com`);
  await expect(main(page)).toContainText("Fails tasks");
  await expectColumn(table(page, "Recent failures"), "Why it ended").toContain("No space left on device");
});

test("a log is tailed, followed, searched and saved, and stays text", async ({ mesos, page, serve }) => {
  await mesos.run("chatter talker 5000");
  await visit(page, `${(await serve(mesos.url, ...OFTEN, ...AGENTS)).url}/tasks/talker.1`);
  const log = page.getByRole("log");
  await page.getByLabel("Follow").check();
  await expect(log).toContainText("line 5005 of the log");
  await expect(card(page, "About")).toContainText("DB_PASSWORD=[redacted]");
  await expect(card(page, "Really used")).toContainText(/of 64 MiB allocated.*covers 1 of 1 agent/);

  await field(page, "Find in the file").fill("LINE 7 of");
  await expect(log).toHaveText("line 7 of the log");
  await expect(card(page, "stdout")).toContainText("1 line in the whole file matches");
  await field(page, "Find in the file").fill("");
  const saved = await readFile(await screen.downloaded(link(page, "Download")), "utf8");
  expect(saved).toContain("line 1 of the log\nline 2 of the log");

  await link(card(page, "stdout"), "stderr").click();
  await expect(log).toContainText("<img src=x onerror=alert(1)> año");
  await link(page, "logs/").click();
  await link(page, "app.log").click();
  await expect(log).toContainText("not text:");
  await screen.expectAccessible(page);
});

test("following keeps up with a busy log, and waits while text is selected", async ({ mesos, page, serve }) => {
  await mesos.run("flood torrent 9000");
  await visit(page, `${(await serve(mesos.url, ...OFTEN, ...AGENTS)).url}/tasks/torrent.1?follow=1`);
  const log = page.getByRole("log");
  const lastLine = () =>
    log.evaluate((frame) => Number(/(\d+) of the log\n[^\n]*$/.exec(frame.textContent?.slice(-99) ?? "")?.[1] ?? 0));
  const written = async () =>
    (
      await (
        await page.request.get(new URL((await link(page, "Download").getAttribute("href")) ?? "", page.url()).href)
      ).text()
    ).split("\n").length - 2;
  await expect.poll(written, { timeout: 60_000 }).toBeGreaterThan(50_000);
  await expect(async () => expect((await written()) - (await lastLine())).toBeLessThan(20_000)).toPass();

  await log.evaluate((frame) =>
    getSelection()?.setBaseAndExtent(frame.firstChild ?? frame, 0, frame.firstChild ?? frame, 30),
  );
  const selectedAt = await written();
  await expect.poll(written).toBeGreaterThan(selectedAt + 20_000);
  expect(await page.evaluate(() => getSelection()?.isCollapsed)).toBe(false);
  await page.evaluate(() => getSelection()?.removeAllRanges());
  await expect.poll(lastLine).toBeGreaterThan(selectedAt + 20_000);
  await mesos.run("call torrent TEARDOWN");
});

test("a service's page has the end of each instance's log", async ({ mesos, page, serve }) => {
  await mesos.run("chatter chorus 30");
  await visit(page, `${(await serve(mesos.url, ...OFTEN, ...AGENTS)).url}/services/chorus`);
  const logs = card(page, "Logs of all instances");
  await link(logs, "stdout").click();
  await field(page, "Find in the logs").fill("line 2 of");
  await expect(logs.locator("pre")).toHaveText("line 2 of the log");
  await link(logs, "chorus.1").click();
  await expect(page.getByRole("log")).toHaveText("line 2 of the log");
});

test("the rows hold still while one has the focus, and then catch up", async ({ mesos, page, serve }) => {
  const { url } = await serve(mesos.url, ...OFTEN);
  const failures = async () => {
    const answer = (await (await page.request.get(`${url}/api/v1/tasks?state=failed`)).json()) as { tasks: unknown[] };
    return answer.tasks.length;
  };
  await visit(page, `${url}/tasks`);
  const rows = table(page, "Each task").locator("[data-row]");
  const first = rows.filter({ hasText: "failed" }).first().getByRole("link").first();
  await first.focus();
  const id = (await page.locator(":focus").textContent()) ?? "";
  const place = () => link(rows, id).evaluate((one) => Number(one.closest("tr")?.ariaRowIndex));
  const before = await place();
  await expect.poll(failures, { timeout: 60_000 }).toBeGreaterThan((await failures()) + 5);
  await expect(page.locator(":focus")).toHaveText(id);
  expect(await place()).toBe(before);
  await page.locator(":focus").blur();
  await expect(first).not.toHaveText(id);
});

test("a task that fills its memory comes first in what its role really uses", async ({ mesos, page, serve }) => {
  await mesos.run("burn glutton 100");
  await visit(page, `${(await serve(mesos.url, ...OFTEN, ...AGENTS)).url}/roles/glutton`);
  const usage = table(page, "Near their memory limit, or with the most unused");
  await expectColumn(usage, "Task or executor").toEqual(["glutton near its memory limit"]);
  const [[cpu, memory]] = await screen.readColumns(usage, "CPU used", "Memory used");
  await mesos.run("call glutton TEARDOWN");
  expect(parseFloat(cpu)).toBeGreaterThan(0.02);
  expect(parseFloat(memory)).toBeGreaterThan(100);
  await expect(card(page, "Really used")).toContainText("The master lists no executor here");
});

test("tasks of one id in two frameworks each show their own log", async ({ mesos, page, serve }) => {
  await mesos.run("worker red 7000");
  await mesos.run("worker blue 3");
  await visit(page, `${(await serve(mesos.url, ...OFTEN, ...AGENTS)).url}/tasks/worker-0?framework=red`);
  await expect(page.getByRole("log")).toContainText("line 7000 of the log");
  const firstDownload = await link(page, "Download").getAttribute("href");
  await page.evaluate(() => {
    history.pushState(null, "", "/tasks/worker-0?framework=blue");
    dispatchEvent(new PopStateEvent("popstate"));
  });
  await expect(page.getByRole("log")).toContainText("line 1 of the log");
  await expect(page.getByRole("log")).not.toContainText("line 7000");
  await expect(link(page, "Download")).not.toHaveAttribute("href", firstDownload ?? "");
});
