// Every page of the showcase, and the states that take more than an address to reach.
import { expect, type Page } from "@playwright/test";
import type { Guard } from "./guard";
import { recorded } from "./programs";
import { button, card, chooseFiles, drawn, field, link, notice, visit } from "./screen";

export const SECTIONS = {
  Overview: "/",
  Findings: "/findings",
  Exclusions: "/exclusions",
  Timeline: "/timeline",
  Changes: "/changes",
  Roles: "/roles",
  Reservations: "/reservations",
  Allocations: "/allocations",
  Agents: "/agents",
  Frameworks: "/frameworks",
  Services: "/services",
  Tasks: "/tasks",
  "Will it fit": "/fit",
  Plan: "/plan",
  Master: "/master",
  Report: "/report",
  "Save and open": "/source",
};

export const DETAILS = {
  "A role": "/roles/storage",
  "An agent": "/agents/db-3.example.com",
  "A framework": "/frameworks/marathon",
  "A service": "/services/storefront",
  "A task": "/tasks/stubborn-checkout.10",
  "One framework's exclusions": "/exclusions?framework=marathon",
  "One agent's exclusion": "/exclusions?framework=marathon&agent=web-7.example.com",
  "Allocations on an agent": "/allocations?framework=marathon&agent=web-2.example.com&list=tasks",
  "A fit": "/fit?resources=cpus:8;mem:32768&role=analytics",
  "No fit": "/fit?resources=cpus:40;mem:32GiB&role=analytics",
  "An outage": "/plan?hosts=web-2,db-3",
  "A plan of quota": "/plan?quota=batch&guarantee=cpus:220;mem:900000&limit=none&add=2&like=web-1",
  "Rolling maintenance": "/plan?roll=1&hosts=zone:east-a",
  "Switching hosts off": "/plan?shrink=1",
  "Any one zone": "/plan?any=@ZONE",
};

export const PAGES = { ...SECTIONS, ...DETAILS };

/** Each leaves a tab of the demo in one state. */
export const STATES: Record<string, (page: Page, guard: Guard) => Promise<void>> = {
  async "The editor"(page) {
    await visit(page, "/exclusions?framework=jenkins");
    await link(page, "Try it").first().click();
    await page.getByText("Show it as the JSON that Mesos takes").click();
    await expect(button(page, "Copy JSON")).toBeVisible();
  },
  async "A bad regex"(page) {
    await visit(page, "/exclusions?framework=jenkins&edit=1");
    await field(page, "Value").nth(1).fill("r(");
    await expect(page.getByRole("alert")).toBeVisible();
  },
  async "Search results"(page) {
    await visit(page, "/agents");
    await field(page, "Search").fill("web");
    await expect(page.getByRole("listbox", { name: "Results" })).toBeVisible();
  },
  async "No search result"(page) {
    await visit(page, "/fit");
    await field(page, "Search").fill("zzzzzz");
    await expect(notice(page, "Nothing matches")).toBeVisible();
  },
  async "The glossary"(page) {
    await visit(page, "/fit");
    await button(page, "Glossary").click();
    await expect(page.getByRole("dialog", { name: "Glossary" })).toBeVisible();
  },
  async "The column menu"(page) {
    await visit(page, "/frameworks");
    await page.getByText("Columns", { exact: true }).click();
    await expect(page.getByRole("checkbox", { name: "Principal" })).toBeVisible();
  },
  async "Release requests"(page) {
    await visit(page, "/findings?kind=leaked_reservation");
    await page.getByText("Show the requests that release it").click();
    await expect(button(page, "Copy")).toBeVisible();
  },
  async "The tour"(page) {
    await visit(page, "/");
    await link(page, "Take the five-minute tour").click();
    await link(card(page, "Guided tour"), "Next").click();
    await expect(card(page, "Guided tour")).toContainText("stop 2");
  },
  async "Changes after a failover"(page) {
    await visit(page, "/changes");
    await link(page, "See it after a failover").click();
    await expect(notice(page, "the second recording")).toBeVisible();
  },
  async "A past moment"(page) {
    await visit(page, "/timeline?at=1s");
    await expect(card(page, "Past moment")).toBeVisible();
    await expect(card(page, "Events")).toBeVisible();
  },
  async "A partial file"(page) {
    await visit(page, "/source");
    await chooseFiles(page, "Open a saved file", recorded("showcase/master/slaves.json"));
    await expect(notice(page, "You are looking at")).toBeVisible();
    await link(page, "Overview").click();
    await drawn(page);
  },
  async "A wrong file"(page) {
    await visit(page, "/source");
    await chooseFiles(page, "Open a saved file", import.meta.filename);
    await expect(page.getByRole("alert")).toBeVisible();
  },
  async "An unknown address"(page, guard) {
    guard.expect(/status of 404.*\/nowhere/);
    await visit(page, "/nowhere");
  },
  "A mistyped name": (page) => visit(page, "/frameworks/jenkin"),
};
