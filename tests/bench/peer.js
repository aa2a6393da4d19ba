// One run of Mesos's own UI. It polls too rarely to refresh during a run, which can only flatter its longest task.
import { withTab } from "./browser.js";

/** @typedef {Awaited<ReturnType<typeof measurePeer>>} PeerRun */

/** @param {string} table */
const rows = (table) => `table[table-content=${table}] tr[ng-repeat]`;

/** @param {import("./browser.js").Tab} tab */
export const firstPeerRow = (tab) => tab.open("/#/agents", [rows("agents")]);

/**
 * @param {import("./master.js").Master} master
 * @param {import("./clusters.js").Cluster} cluster
 */
export const measurePeer = (master, cluster) =>
  withTab(master.url, async (tab) => {
    const firstRow = await firstPeerRow(tab);
    const memory = (await tab.memory()).heap;
    const cells = `${rows("agents")} td:nth-child(2)`;
    const typing = await tab.type({ field: "input[type=search]", text: cluster.hostname, cells });
    await tab.page.evaluate(() => (location.hash = "#/"));
    await tab.shows([rows("active_tasks")]);
    return { firstRow, typing, longestTask: await tab.longestTask(), memory };
  });
