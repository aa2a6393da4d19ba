// The jobs that operators bring to a Mesos cluster. Their answers were worked out from the master's own replies, and
// most were confirmed by real offers: none comes from offerscope's output.
import { expect, type Locator, type Page } from "@playwright/test";
import { drawn, visit } from "../support/screen";

/** Starts at the overview. The type holds a job to three clicks. */
export async function reach(page: Page, ...clicks: [Locator?, Locator?, Locator?]) {
  await visit(page, "/");
  for (const control of clicks) await control?.click();
  await drawn(page);
}

/** Mesos's MB as a person reads them. */
export function gib(megabytes: number) {
  const amount = megabytes / 1024;
  return `${amount.toLocaleString("en", { maximumFractionDigits: amount < 100 ? 1 : 0 })} GiB`;
}

export async function expectSays(scope: Locator, ...parts: (string | RegExp)[]) {
  for (const part of parts) await expect(scope).toContainText(part);
}
