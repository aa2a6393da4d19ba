// One run of offerscope's side of the comparison.
import { withTab } from "./browser.js";
import { CHANGING, STILL, wholeSnapshot, withServer } from "./server.js";

/** @typedef {Awaited<ReturnType<typeof measureOurs>>} OurRun */
/** @typedef {import("./browser.js").Tab} Tab */
/** @typedef {import("./clusters.js").Cluster} Cluster */

export const AGENT_ROW = 'table[aria-label="Agents"] tbody tr[data-row]';
export const OVERVIEW = ['section[aria-label="Needs attention"]', 'section[aria-label="Stranded capacity"]'];
const VALUE = 'input[aria-label="Value"]';

/** @param {Cluster} cluster */
export const exclusionsOf = ({ framework, role }) => `/exclusions?${new URLSearchParams({ framework, role })}`;

/** @type {(tab: Tab, cluster: Cluster) => Promise<number>} */
const filter = (tab, { hostname }) =>
  tab.type({
    field: 'input[type=search][aria-label="Filter agents"]',
    text: hostname,
    cells: `${AGENT_ROW} > :first-child`,
  });

/**
 * Waits until the tab has been sent a cluster that it did not have.
 * @param {Tab} tab
 */
export async function refresh({ page }) {
  const response = await page.waitForResponse(
    (one) => new URL(one.url()).pathname === "/api/cluster" && one.status() === 200,
  );
  await response.finished();
}

/** @param {import("./server.js").Setting} setting */
export async function measureOurs(setting) {
  const still = await withServer(setting, STILL, async (server) => {
    const { url } = server;
    const coldRow = await withTab(url, (tab) => tab.open("/agents", [AGENT_ROW]));
    await wholeSnapshot(server);
    const overview = await withTab(url, (tab) => tab.open("/", OVERVIEW));
    return withTab(url, async (tab) => {
      const firstRow = await tab.open("/agents", [AGENT_ROW]);
      const { heap, wasm } = await tab.memory();
      if (!wasm) throw new Error("the page has no window.offerscope.memory");
      return { coldRow, overview, firstRow, memory: heap + wasm, wasm, typing: await filter(tab, setting.cluster) };
    });
  });
  const changing = await withServer(setting, CHANGING, async (server) => {
    const longestTasks = await withTab(server.url, (tab) => longestTasksOf(tab, setting.cluster));
    // The peak comes in a refresh, while the last snapshot is still held.
    const serverPeak = server.memory("VmHWM");
    return { longestTask: Math.max(...Object.values(longestTasks)), longestTasks, serverPeak };
  });
  return { ...still, ...changing };
}

/**
 * Loads three pages, uses each, and stays on it for a refresh.
 * @param {Tab} tab
 * @param {Cluster} cluster
 */
async function longestTasksOf(tab, cluster) {
  const afterRefresh = () => refresh(tab).then(tab.longestTask);

  await tab.open("/agents", [AGENT_ROW]);
  await filter(tab, cluster);
  const agents = await afterRefresh();

  await tab.open("/", OVERVIEW);
  const overview = await afterRefresh();

  await tab.open(exclusionsOf(cluster), ["main h1"]);
  await tab.page.getByRole("button", { name: "Edit and try" }).first().click();
  await tab.shows([VALUE]);
  await tab.type({ field: VALUE, text: "storage" });
  return { agents, overview, whatIf: await afterRefresh() };
}
