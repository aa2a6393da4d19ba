import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "./support/fixtures";
import { offerscope, recorded, ROOT } from "./support/programs";
import {
  button,
  card,
  chooseFiles,
  downloaded,
  dropFiles,
  expectColumn,
  headline,
  link,
  menu,
  notice,
  saying,
  table,
  visit,
} from "./support/screen";

const STATE = recorded("showcase/master/state.json");
const LOST_CONSTRAINTS = saying("marathon has lost its constraints", "web/prod");

test.describe("over another cluster", () => {
  test.use({ source: "awkward" });

  test("a dropped file is decoded in the browser, and can be closed", async ({ page, context }) => {
    await visit(page, "/agents");
    const sent: string[] = [];
    context.on("request", (request) => sent.push(`${request.method()} ${request.postDataBuffer()?.length ?? 0}`));
    await dropFiles(page, STATE);
    await expect(headline(page)).toHaveText("19 agents");
    await expect(notice(page, "You are looking at")).toContainText("state.json");
    expect(new Set(sent)).toEqual(new Set(["GET 0"]));
    await button(page, "Close the file").click();
    await expect(headline(page)).toHaveText("4 agents");
  });

  test("a dropped folder is read whole", async ({ page }) => {
    await visit(page, "/");
    await dropFiles(page, recorded("showcase"));
    await expect(card(page, "CPU")).toContainText("83.9 stranded");
  });

  test("a dropped support bundle gives its leader's cluster", async ({ page }) => {
    await visit(page, "/agents");
    await dropFiles(page, path.join(ROOT, "tests/fixtures/cases/bundle-refused"));
    await expect(headline(page)).toHaveText("1 agent");
    await expect(notice(page, "the leader's replies")).toContainText("192.0.2.1_master");
  });

  test("several chosen files are read together", async ({ page }) => {
    await visit(page, "/source");
    const files = ["slaves", "roles"].map((name) => recorded(`showcase/master/${name}.json`));
    await chooseFiles(page, "Open a saved file", ...files);
    await menu(page, "Overview").click();
    await expect(card(page, "CPU")).toContainText("of 310 allocated");
    await expect(card(page, "Quota")).toContainText("10 of 10 CPU");
  });

  test("a wrong file gets a message, and the page stays", async ({ page }, info) => {
    await visit(page, "/agents");
    const wrong = [
      ["login.json", "<!doctype html><title>Sign in</title>", /web page|HTML/i],
      ["half.json", readFileSync(STATE).subarray(0, 20_000), /cut/i],
      ["empty.json", "", /empty/i],
    ] as const;
    for (const [name, content, message] of wrong) {
      writeFileSync(info.outputPath(name), content);
      await dropFiles(page, info.outputPath(name));
      await expect(page.getByRole("alert")).toContainText(message);
      await expect(headline(page)).toHaveText("4 agents");
      await button(page, "Dismiss").click();
      await expect(page.getByRole("alert")).toBeHidden();
    }
  });
});

test("a saved snapshot explains as the cluster does", async ({ page }) => {
  await visit(page, "/source");
  const file = await downloaded(button(page, "Save a snapshot"));
  const explain = (source: string) => offerscope("explain", source, "--framework", "marathon");
  expect(await explain(file)).toBe(await explain(recorded("showcase")));
});

test("an anonymized snapshot keeps the amounts and loses the names", async ({ page }) => {
  await visit(page, "/source");
  const file = await downloaded(button(page, "Save it anonymized"));
  expect(gunzipSync(readFileSync(file)).toString()).not.toMatch(/jenkins|example\.com|kafka/);
  await chooseFiles(page, "Open a saved file", file);
  await expect(notice(page, "You are looking at")).toBeVisible();
  await menu(page, "Overview").click();
  await expect(card(page, "CPU")).toContainText("150.5 usable · 83.9 stranded");
});

test.describe("Changes after a failover", () => {
  test.use({ source: "failover" });

  test("compares with a chosen or a dropped snapshot", async ({ page }, info) => {
    const before = info.outputPath("before.tar.gz");
    await offerscope("snapshot", recorded("showcase"), "--output", before);
    await visit(page, "/changes");
    await chooseFiles(page, "Compare with a saved file", before);
    await expect(headline(page)).toContainText("changes since before.tar.gz");
    const changes = expectColumn(table(page, "Changes"), "What");
    await changes.toContainEqual(LOST_CONSTRAINTS);
    await changes.toContainEqual(saying("marathon", "web/prod", "from 5 to 11"));
    for (const name of ["etl", "jenkins", "chronos", "airflow"])
      await changes.toContain(`${name} is no longer registered`);

    await button(page, "Forget the file").click();
    await expect(headline(page)).toContainText("Nothing has changed");
    await dropFiles(page, before);
    await changes.toContainEqual(LOST_CONSTRAINTS);
  });
});

test.describe("the demo", () => {
  test.use({ source: "demo" });

  test("fails over on request, on every page", async ({ page }) => {
    await visit(page, "/changes");
    await link(page, "See it after a failover").click();
    await expectColumn(table(page, "Changes"), "What").toContainEqual(LOST_CONSTRAINTS);
    await menu(page, "Frameworks").click();
    await page.reload();
    await expect(headline(page)).toContainText("6 frameworks have not come back");
    await button(page, "Back to the first").click();
    await expect(headline(page)).toHaveText("11 frameworks run 22 tasks");
  });
});
