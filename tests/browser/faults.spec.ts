import { writeFileSync } from "node:fs";
import { expect, OFTEN, test } from "./support/fixtures";
import { NO_DATA } from "./support/guard";
import { recorded } from "./support/programs";
import { chooseFiles, headline, main, menu, notice, visit } from "./support/screen";

test("when the master dies, the last good data stays until it is back", async ({ page, master, live }) => {
  await visit(page, live.url);
  master.isDead = true;
  const stale = notice(page, "This is the last good data");
  await expect(stale).toContainText(new URL(master.url).host);
  await expect(stale).toContainText("Trying again");
  await expect(page.getByRole("banner")).toContainText("Stale");
  await menu(page, "Agents").click();
  await expect(headline(page)).toHaveText("19 agents");

  master.rename("showcase", "reborn");
  master.isDead = false;
  await expect(page.getByRole("banner")).toContainText("reborn");
  await expect(stale).toBeHidden();
  await expect(page.getByRole("banner")).not.toContainText("Stale");
});

test("an open tab outlives a restart of the server", async ({ page, master, live, serve, guard }) => {
  guard.expect(/net::ERR_.*\/api\/cluster/);
  await visit(page, `${live.url}/agents`);
  await page.getByRole("searchbox").fill("db-");
  await live.stop();
  const stale = notice(page, "This is the last good data");
  await expect(stale).toContainText("offerscope server");
  await expect(headline(page)).toHaveText("4 of 19 agents match");

  master.rename("showcase", "reborn");
  await serve(master.url, "--listen", new URL(live.url).host, ...OFTEN);
  await expect(page.getByRole("banner")).toContainText("reborn");
  await expect(stale).toBeHidden();
  await expect(page.getByRole("searchbox")).toBeFocused();
});

test("a part that fails keeps its last good reply, and says so", async ({ page, master, live }) => {
  await visit(page, `${live.url}/roles`);
  const before = await headline(page).innerText();
  master.failing = /roles|quota/i;
  await expect(notice(page, "Part of the last read failed")).toContainText("quota and weights was read");
  await expect(page.getByRole("banner")).toContainText("Partly stale");
  await expect(headline(page)).toHaveText(before);
  master.failing = /^$/;
  await expect(notice(page, "Part of the last read failed")).toBeHidden();
});

test("a server that has stopped answering is not shown as fresh", async ({ page, live }) => {
  await visit(page, live.url);
  await page.route("**/api/cluster", () => {});
  await expect(notice(page, "This is the last good data")).toContainText("slow to answer");
  await expect(page.getByRole("banner")).toContainText("Stale");
});

test.describe("a first read that fails", () => {
  test.beforeEach(({ guard }) => guard.expect(NO_DATA));

  test("names the unreachable master, and recovers unaided", async ({ page, master, serve }) => {
    master.isDead = true;
    await visit(page, `${(await serve(master.url, ...OFTEN)).url}/agents`);
    await expect(headline(page)).toHaveText("The cluster cannot be read");
    await expect(main(page)).toContainText(new URL(master.url).host);
    master.isDead = false;
    await expect(headline(page)).toHaveText("19 agents");
  });

  test("says that the reply is not Mesos's, and still opens a file", async ({ page, master, serve }) => {
    master.impostor = (_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end("<h1>It works!</h1>");
    await visit(page, `${(await serve(master.url)).url}/agents`);
    await expect(headline(page)).toHaveText("The cluster cannot be read");
    await expect(main(page)).toContainText(/not (a )?Mesos|web page|HTML/i);
    await chooseFiles(page, "Open a saved file", recorded("showcase/master/state.json"));
    await expect(headline(page)).toHaveText("19 agents");
  });

  test("says that the master refuses the service account", async ({ page, master, serve }, info) => {
    master.isSecured = true;
    const credentials = info.outputPath("credentials");
    writeFileSync(credentials, "admin outdated-secret\n", { mode: 0o600 });
    await visit(page, (await serve(master.url, "--credentials", credentials)).url);
    await expect(headline(page)).toHaveText("The cluster cannot be read");
    await expect(main(page)).toContainText("401");
    await expect(main(page)).not.toContainText("outdated-secret");
  });
});

test("a browser without WebAssembly is told so", async ({ page }) => {
  await page.addInitScript("delete window.WebAssembly");
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("needs WebAssembly");
});

test.describe("a browser without JavaScript", () => {
  test.use({ javaScriptEnabled: false });
  test("is told so", async ({ page }) => {
    await page.goto("/");
    await expect(page.locator("noscript > *")).toBeVisible();
  });
});

test("an app that does not load leaves a message", async ({ page, guard }) => {
  guard.expect(/status of 502.*\.wasm/);
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 502 }));
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("could not start");
});

test("a crash leaves a message, not a dead page", async ({ page, guard }) => {
  guard.expect(/panicked|unreachable/);
  await visit(page, "/fit");
  // Drawing cannot go on without this, and panics.
  await page.evaluate(() => {
    document.createElement = new Proxy(document.createElement, {
      apply(create, self, [name]) {
        if (name === "table") throw new Error("unreachable");
        return create.call(self, name);
      },
    });
  });
  await menu(page, "Agents").click();
  await expect(page.getByRole("alert")).toContainText("offerscope stopped because of an internal error");
});

test("tasks that cannot be fetched are not taken for none", async ({ guard, page }) => {
  guard.expect(/status of 500/);
  await page.route(/\/api\/(tasks|answer)/, (route) => route.fulfill({ status: 500 }));
  await page.goto("/frameworks/marathon");
  await expect(page.getByRole("main")).toContainText("the tasks could not be fetched");
  await page.unrouteAll();
  await page.route(/\/api\/answer/, (route) => route.fulfill({ status: 500 }));
  await expect(page.getByRole("main")).toContainText("Recent failures are unknown");
});
