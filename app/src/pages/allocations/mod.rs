//! Who holds what: role → framework → agent → executor → task.

mod icicle;
mod place;

use crate::components::cluster_tables::{describe, offers_table, work_card};
use crate::components::controls::resource_choice;
use crate::components::layout::{Tone, card, footnote, heading, loading, stack, unanswerable, unknown_parts};
use crate::components::prose::{chip, link, maybe, separated, words};
use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::{Part, Placement, Quantities, Workload};
use model::rollups::{Holder, Path, Portion, portions};
use model::text;
use model::words::{Text, percent};
use place::{name_of, path_in, route_to, trail};
use std::sync::Arc;

pub fn page(ui: &Ui) -> AnyView {
    if let Some(page) = unanswerable(ui, "This source does not tell who holds what", &[Part::Frameworks]) {
        return page;
    }
    let (path, workload) = match path_in(ui) {
        Ok(found) => found,
        Err(page) => return page,
    };
    let (name, here) = (ui.chosen_resource(), route_to(ui, workload.as_deref(), path));
    let rows = ui.loaded.remember("portions", &format!("{} {}", here.address(), workload.is_some()), || {
        portions(ui, workload.as_deref(), path, name)
    });
    let total: Quantities = rows.iter().map(|row| &row.amounts).sum();
    let steps = trail(ui, workload.as_deref(), path);
    let title = match (steps.last().filter(|_| path != Path::default()), rows.first()) {
        (Some((host, _)), _) if path.agent.is_some() && path.executor.is_none() => {
            let framework = path.framework.map_or("", |id| &ui.frameworks[id].label);
            format!("{framework} holds {} on {host}", ui.say(name, total.get(name)))
        }
        (Some((label, _)), _) => format!("{label} holds {}", ui.say(name, total.get(name))),
        (None, Some(first)) if total.get(name) > 0 => {
            let (holder, share) = (name_of(ui, None, first.holder), percent(first.amounts.get(name), total.get(name)));
            format!("{} is allocated, and {holder} holds {share} of it", ui.say(name, total.get(name)))
        }
        (None, _) => format!("No {} is allocated", ui.noun_of(name)),
    };
    let crumbs = separated(steps.into_iter().map(|(label, to)| link(ui, to, label)), " › ");
    let top = heading(words(title), crumbs, Vec::new());
    if path.needs_workload() && workload.is_none() {
        return stack(vec![top, loading("Loading the tasks…")]);
    }

    let lists_work = ui.route.text("list") == "tasks";
    let is_within = move |ui: &Ui, one: &Placement, executor| {
        path.covers(ui, one.role.role(), one.framework, one.agent)
            && (path.executor.is_none() || path.executor == executor)
    };
    let controls = vec![
        chip(ui, ui.here().with("list", if lists_work { "" } else { "tasks" }), "List every task", lists_work),
        resource_choice(ui),
    ];
    let offers = offers_table(ui, |framework, offer| path.covers(ui, offer.role, framework, Some(offer.agent)));
    stack(vec![
        top,
        unknown_parts(ui, &[Part::Tasks]),
        card("Who holds it", controls, vec![icicle::icicle(ui, workload.as_deref(), path, &rows)]),
        maybe(lists_work.then(|| work_card(ui, &here.address(), Box::new(is_within)))),
        table(ui, workload, path, rows, &total),
        offers.when_empty(without_offers(ui)).card(),
    ])
}

fn table(ui: &Ui, workload: Option<Arc<Workload>>, path: Path, rows: Arc<Vec<Portion>>, total: &Quantities) -> AnyView {
    let (for_name, for_sort, has_tasks) = (workload.clone(), workload, rows.iter().any(|row| row.tasks.is_some()));
    let (name, whole) = (ui.chosen_resource(), total.get(ui.chosen_resource()));
    let sum = footnote(words(format!("The rows add up to {}.", ui.say_all(total))));
    Table::new(ui, "Allocations", "", rows)
        .name("Holder", 16, move |ui, row| {
            let cell = Cell::plain(name_of(ui, for_name.as_deref(), row.holder));
            match path.below(row.holder) {
                Some(below) => cell.linked(route_to(ui, for_name.as_deref(), below)),
                None => cell,
            }
        })
        .text("Kind", 16, move |ui, row| sort_of(ui, for_sort.as_deref(), row))
        .number("Tasks", 5, |_, row| Cell::count(row.tasks))
        .only_if(has_tasks)
        .name("Share", 6, move |_, row| {
            Cell::plain(percent(row.amounts.get(name), whole)).valued(row.amounts.get(name) as f64)
        })
        .amounts(&ui.resource_names(), |_, row, name| Some(row.amounts.get(name)))
        .when_empty("Nothing is allocated here.")
        .card_with(Vec::new(), vec![sum])
}

fn sort_of(ui: &Ui, workload: Option<&Workload>, row: &Portion) -> Cell {
    let work = workload.and_then(|workload| describe(workload, row.holder));
    let sort: Text = match (row.holder, &work) {
        (_, Some(work)) if work.is_idle => return Cell::badge(Tone::Warn, work.sort),
        (Holder::ExecutorItself(_), _) => "The executor's own resources".into(),
        (_, Some(work)) => work.sort.into(),
        (Holder::Role(Some(role)), _) => text!["Role ", role],
        (Holder::Role(None), _) if ui.knows(Part::Subscriptions) => {
            "Mesos names no role, and the framework has several".into()
        }
        (Holder::Role(None), _) => "This source names no roles".into(),
        (Holder::Framework(id), _) => text!["Framework ", id],
        (Holder::Agent(id), _) => text!["Agent ", id],
        _ => "Pending operations, or tasks that this source does not list".into(),
    };
    Cell::prose(ui, text![sort, if row.inferred { " (role inferred)" } else { "" }])
}

/// A summary has the sum of the offers, but no list of them.
fn without_offers(ui: &Ui) -> String {
    let offered: Quantities = ui.frameworks.iter().map(|framework| &framework.offered).sum();
    if offered.is_empty() || ui.frameworks.iter().any(|framework| !framework.offers.is_empty()) {
        return "None. An offer is not an allocation, and is never counted above.".to_owned();
    }
    format!("This source does not list them. In the whole cluster, {} is on offer.", ui.say_all(&offered))
}
