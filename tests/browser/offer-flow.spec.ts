// Who really gets offers, on real Mesos in motion.
import { expect, OFTEN } from "./support/fixtures";
import { test } from "./support/lab";
import { card, link, main, table, visit } from "./support/screen";

test.describe.configure({ mode: "default" });

const ONCE_IT_HAS_LASTED = { timeout: 90_000 };

test("a framework that declines everything is sent to its scheduler", async ({ mesos, page, serve }) => {
  await mesos.run("refuse picky https://me:hunter2@picky.example.com/ui?token=hunter2");
  const { url } = await serve(mesos.url, ...OFTEN);
  await visit(page, `${url}/exclusions?framework=picky`);
  await expect(page.getByRole("heading", { level: 1 })).toContainText(/picky got \d+ offers .* and declined them all/);
  await expect(link(main(page), "its web UI")).toHaveAttribute("href", "https://picky.example.com/ui");
  await expect(card(page, "Offers").getByRole("img")).toHaveAccessibleName(/Up to [\d.]+ a minute/);
  await expect(card(page, "Offers")).toContainText(/Each minute\s*[\d.]+ sent, 0 accepted/);
  await link(main(page), "Will it fit").click();
  await expect(page).toHaveURL(/fit\?.*framework=picky/);

  await visit(page, `${url}/frameworks`);
  await expect(table(page, "Frameworks").getByRole("columnheader", { name: "Offers a minute" })).toBeVisible();
});

test("a sleeper is not next in line, and a hoarder leads the overview", async ({ mesos, page, serve }) => {
  test.slow();
  const { url } = await serve(mesos.url, ...OFTEN);
  const headline = page.getByRole("heading", { level: 1 });
  await visit(page, `${url}/roles`);
  await expect(main(page)).toContainText(/Next in line is (?!sleeper)/);
  await visit(page, url);
  await expect(card(page, "CPU")).not.toContainText("on offer");

  await mesos.run("hoard hoarder ci");
  await expect(headline).toContainText(/hoarder has held [\d.]+ of the 192 CPU on offer.* for/, ONCE_IT_HAS_LASTED);
  await expect(card(page, "CPU")).toContainText("on offer");
  await link(headline, "hoarder").click();
  await expect(headline).toContainText("has answered none of its");

  await visit(page, `${url}/exclusions?framework=marathon`);
  await expect(headline).toContainText("marathon goes without, as hoarder keeps");
  await mesos.run("call hoarder TEARDOWN");
  await visit(page, `${url}/exclusions?framework=sleeper`);
  await expect(headline).toContainText("sleeper has had no offer for", ONCE_IT_HAS_LASTED);
  await expect(main(page)).toContainText("It declined all 12 agents, and Mesos is honouring that.");
});
