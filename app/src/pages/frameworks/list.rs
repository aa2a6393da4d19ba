use super::{absent, say_registered, say_roles};
use crate::components::badges::framework_tone;
use crate::components::cluster_tables::operations_table;
use crate::components::layout::{heading, stack, unanswerable};
use crate::components::prose::{chip, link, maybe, prose, row, separated};
use crate::components::table::{Cell, Table};
use crate::routing::Page;
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{Author, FrameworkId, PORTS, Part, Quantities};
use model::order::Ordered;
use model::text;
use model::words::{Text, agree, count, plural};

pub fn page(ui: &Ui) -> AnyView {
    if let Some(page) = unanswerable(ui, "This source lists no frameworks", &[Part::Frameworks]) {
        return page;
    }
    let (title, below) = summary(ui);
    let top = heading(prose(ui, title), row(vec![prose(ui, below), states(ui)]), Vec::new());
    let orphans = operations_table(ui, |operation| matches!(operation.author, Author::Unlisted(_)));
    stack(vec![top, table(ui), orphans.card_if_any()])
}

fn states(ui: &Ui) -> AnyView {
    let counts = ui.frameworks.iter().map(|one| one.state).counts().into_iter().ordered();
    let links = counts.map(|(state, number)| {
        let list = Page::Frameworks.route().with("state", state.label());
        link(ui, list, format!("{} {}", count(number), state.label().to_lowercase()))
    });
    separated(links, " · ")
}

fn summary(ui: &Ui) -> (Text, Text) {
    let away = ui.live_frameworks().filter(|(_, one)| one.state.orphans_its_work()).map(|(_, one)| one).collect_vec();
    if away.is_empty() {
        let live = ui.live_frameworks().count();
        let tasks = ui.task_count().map(|tasks| format!(" {} {}", agree(live, "runs", "run"), plural(tasks, "task")));
        return (text![plural(live, "framework"), tasks.unwrap_or_default()], Text::default());
    }
    let held: Quantities = away.iter().flat_map(|one| &one.holdings).map(|holding| &holding.amounts).sum();
    let orphans: Option<u32> = away.iter().map(|one| one.tasks).sum();
    let orphans = orphans.map(|tasks| format!(", with {}", plural(tasks, "orphaned task"))).unwrap_or_default();
    (
        text![plural(away.len(), "framework"), agree(away.len(), " has", " have"), " not come back since the failover"],
        text!["Still held: ", ui.say_all(&held.only(|name| name != PORTS)), orphans, ". "],
    )
}

fn table(ui: &Ui) -> AnyView {
    let none = absent(ui);
    let optional = move |text: &Option<String>| text.as_ref().map_or_else(|| Cell::muted(none), Cell::plain);
    let state = ui.route.get("state");
    let rows = ui.frameworks.indices().filter(|&id| state.is_none_or(|state| ui.frameworks[id].state.label() == state));
    let only = state.map(|state| chip(ui, ui.here().without(&["state"]), format!("{state} ×"), true));
    Table::new(ui, "Frameworks", "", rows.collect_vec())
        .name("Framework", 11, |ui, &id| Cell::prose(ui, id))
        .name("State", 8, |ui, &id| {
            Cell::badge(framework_tone(ui.frameworks[id].state), ui.frameworks[id].state.label())
        })
        .text("Roles", 12, |ui, &id| Cell::prose(ui, say_roles(ui, &ui.frameworks[id])))
        .number("Open agents", 7, open_agents)
        .number("Tasks", 5, |ui, &id| {
            Cell::count_of(ui.frameworks[id].tasks.map(|tasks| tasks as usize), ui.to_framework(id))
        })
        .amounts(&ui.resource_names(), |ui, &id, name| Some(ui.frameworks[id].allocated().get(name)))
        .text("Capabilities", 16, |ui, &id| {
            let said = ui.frameworks[id].capabilities.join(", ");
            Cell::plain(&said).drawn(|_| view! { <span class="text-[0.6875rem] text-muted">{said}</span> }.into_any())
        })
        .only_if(ui.knows(Part::Subscriptions))
        .name("Principal", 8, move |ui, &id| optional(&ui.frameworks[id].principal))
        .optional()
        .name("User", 6, move |ui, &id| optional(&ui.frameworks[id].user))
        .optional()
        .name("Registered", 8, |ui, &id| {
            let one = &ui.frameworks[id];
            Cell::time(ui, one.registered, &say_registered(one).plain(ui))
        })
        .optional()
        .name("Id", 23, |ui, &id| Cell::plain(&ui.frameworks[id].id))
        .optional()
        .when_empty(if state.is_some() { "No framework is in this state." } else { "No framework is registered." })
        .card_with(vec![maybe(only)], Vec::new())
}

/// In its worst-served role that asks.
fn open_agents(ui: &Ui, &id: &FrameworkId) -> Cell {
    match ui.reach_of(id).iter().filter(|one| one.asking).min_by_key(|one| one.open()) {
        _ if !ui.knows(Part::Agents) || !ui.knows(Part::Subscriptions) => Cell::unknown(),
        None => Cell::muted("not asking"),
        Some(one) if one.is_starved() => {
            Cell::plain("none: see why").valued(0.0).linked(ui.to_exclusions(id, one.role))
        }
        Some(one) => Cell::count_of(Some(one.open()), ui.to_exclusions(id, one.role)),
    }
}
