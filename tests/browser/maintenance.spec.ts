// Plans that drain hosts: what they show of a recording, and how the page follows one on real Mesos.
import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { expect, OFTEN } from "./support/fixtures";
import { test } from "./support/lab";
import { ROOT, offerscope, recorded } from "./support/programs";
import * as screen from "./support/screen";

const { button, card, copied, expectPairs, field, headline, link, mark, notice, table, visit } = screen;

const BOTH = `${recorded("ordinary")},${path.join(ROOT, "tests/marathon")}`;

test("a loss leads with the services that can run nowhere else", async ({ page, serve }) => {
  await visit(page, `${(await serve(BOTH)).url}/plan?hosts=instance_type:r5.2xlarge`);
  await expect(headline(page)).toContainText(/leaves .*\/prod\/shop\/api.* short/);
  const services = table(page, "Effect on each service");
  await expectPairs(services, "Service", "Stay down").toMatchObject({ "/prod/shop/api": "2" });
  await link(services, "/prod/shop/api").click();
  await expect(headline(page)).toContainText("/prod/shop/api is stuck");
});

test("the hosts to switch off are those of the command, and the report leads there", async ({ page, serve }) => {
  const plan = JSON.parse(await offerscope("plan", BOTH, "--shrink", "--json")) as { answer: string; remove: string[] };
  await visit(page, `${(await serve(BOTH)).url}/report`);
  await link(page, plan.answer).click();
  await expect(headline(page)).toHaveText(plan.answer);
  expect((await copied(button(page, "Copy their names"))).split("\n")).toEqual(plan.remove);
  await expect(mark(page, "The fleet before and after", `${plan.remove[0]}, after`)).toBeVisible();
  expect(await readFile(await screen.downloaded(button(page, "Save the runbook")), "utf8")).toContain(plan.remove[0]);
  await screen.expectAccessible(page);

  await field(page, "Headroom").fill("90%");
  await expect(headline(page)).toContainText("None of the 24 hosts");
  await field(page, "Headroom").fill("90");
  await expect(field(page, "Headroom")).toHaveAccessibleDescription(/with its sign/);
});

test("the page follows a batch from its drain to whole services, and keeps it done", async ({
  ordinary,
  page,
  serve,
}) => {
  const { url } = await serve(ordinary.url, "--marathon", ordinary.marathon, ...OFTEN);
  const { services } = JSON.parse(await offerscope("services", ordinary.url, "--json")) as {
    services: { name: string; agents: string[] }[];
  };
  const hostsOf = (name: string) => services.find((one) => one.name === name)?.agents ?? [];
  // That app never becomes healthy, and the page would rightly wait for it.
  const hosts = hostsOf("/prod/shop/cart")
    .filter((host) => !hostsOf("/prod/search/suggest").includes(host))
    .slice(0, 2);
  await visit(page, `${url}/plan?roll=1&hosts=${hosts.join()}`);
  await expect(headline(page)).toContainText("2 hosts in 2 batches");

  const first = card(page, "Batch 1");
  await first.getByText("Show the requests").click();
  execSync(await copied(button(first, "Copy").first()));
  await expect(notice(page, "is drained, and safe to touch")).toBeVisible({ timeout: 60_000 });
  await expect(headline(page)).toContainText("1 host is drained, with 1 host in 1 batch to go");
  await expect(page).toHaveURL(/done=ip-10-0/);

  execSync(await copied(button(first, "Copy")));
  await expect(headline(page)).toContainText("1 host is done, with 1 host");
  await page.reload();
  await expect(headline(page)).toContainText("1 host is done, with 1 host");
  await expect(notice(page, "a batch may start")).toBeVisible({ timeout: 60_000 });
});
