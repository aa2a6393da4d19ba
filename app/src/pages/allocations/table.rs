//! The rows of one level, and the blocks of a treemap by name.

use super::level::Level;
use crate::components::cluster_tables::describe;
use logic::page_text;
use logic::page_text::{PageSpan, link};
use logic::picture::{Held, Holders, Hues};
use logic::table::{Cell, Table};
use model::cluster::Part;
use model::order::Ordered;
use model::rollups::{Holder, Portion};
use model::snapshot::Snapshot;
use model::text;
use model::words::{Text, fraction, percent};
use queries::links;
use queries::place::role_name;
use std::cmp::Reverse;
use std::sync::Arc;

pub fn holders_table(snapshot: &Snapshot, level: &Arc<Level>, hues: Hues) -> Table {
    fn of<T>(
        level: &Arc<Level>,
        value: fn(&Snapshot, &Level, &Portion) -> T,
    ) -> impl Fn(&Snapshot, &Portion) -> T + use<T> {
        let level = level.clone();
        move |snapshot, row| value(snapshot, &level, row)
    }
    let (name, whole) = (level.resource, level.total.get(level.resource));
    Table::of(
        snapshot,
        level.rows.clone(),
        of(level, |snapshot, level, row| level.key_of(&snapshot.cluster, row.holder)),
    )
    .name("holder", "Holder", 16, {
        let level = level.clone();
        move |snapshot, row| holder(snapshot, &level, row, &hues)
    })
    .text("kind", "Kind", 16, of(level, kind))
    .number("tasks", "Tasks", 5, of(level, tasks))
    .only_if(level.rows.iter().any(|row| row.tasks.is_some()))
    .name("share", "Share", 6, move |_, row| {
        Cell::plain(percent(row.amounts.get(name), whole)).valued(row.amounts.get(name) as f64)
    })
    .not_in_file()
    .number("percent", "Share (%)", 6, move |_, row| {
        Cell::default().valued(fraction(row.amounts.get(name), whole) * 100.0)
    })
    .only_in_file()
    .amounts(&snapshot.resource_names(), |_, row, name| Some(row.amounts.get(name)))
    .totalling(|_, row| row.amounts.clone())
    .when_empty("Nothing is allocated here.")
    .build()
}

pub fn names_table(snapshot: &Snapshot, holders: &Holders) -> Table {
    let name = holders.resource();
    let rows: Vec<Held> = holders.held().into_iter().ordered_by_key(|row| Reverse(row.amount)).collect();
    let key = |Snapshot { cluster, .. }: &Snapshot, row: &Held| {
        let framework = row.owner.framework.map_or("", |id| &cluster.frameworks[id].id);
        format!("{framework} {} {}", role_name(cluster, row.owner.role), row.label)
    };
    Table::of(snapshot, rows, key)
        .name("name", "Name", 18, |_, row| Cell::plain(&row.label))
        .name("team", "Team", 10, |_, row| Cell::plain(row.team.clone().unwrap_or_default()))
        .only_if(holders.is_by_team())
        .text("framework", "Framework", 12, |snapshot, row| {
            row.owner.framework.map_or_else(Cell::unknown, |id| Cell::prose(snapshot, id))
        })
        .text("role", "Role", 10, |snapshot, row| {
            row.owner.role.map_or_else(Cell::unknown, |id| Cell::prose(snapshot, id))
        })
        .number("tasks", "Tasks", 5, |_, row| Cell::count(Some(row.tasks)))
        .resource(name, "allocated", move |_, row| Cell::amount(name, Some(row.amount)))
        .build()
}

fn holder(Snapshot { cluster, .. }: &Snapshot, level: &Level, row: &Portion, hues: &Hues) -> Cell {
    let name = level.name_of(cluster, row.holder);
    let Some(below) = level.path.below(row.holder) else { return Cell::plain(name) };
    let swatch =
        if let Holder::Role(role) = row.holder { Some(PageSpan::Swatch(hues.of(cluster, role))) } else { None };
    Cell::plain(&name).showing(page_text![swatch, link(level.route_to(cluster, below), name)])
}

fn tasks(snapshot: &Snapshot, level: &Level, row: &Portion) -> Cell {
    match level.path.below(row.holder) {
        Some(below) => Cell::count_of(row.tasks, links::tasks(level.place_of(&snapshot.cluster, below))),
        None => Cell::count(row.tasks),
    }
}

fn kind(snapshot: &Snapshot, level: &Level, row: &Portion) -> Cell {
    let work = level.workload.as_ref().and_then(|workload| describe(workload, row.holder));
    let sort: Text = match (row.holder, &work) {
        (_, Some(work)) if work.is_idle => return work.kind(),
        (Holder::ExecutorItself(_), _) => "The executor's own resources".into(),
        (_, Some(work)) => work.sort.into(),
        (Holder::Role(Some(role)), _) => text!["Role ", role],
        (Holder::Role(None), _) if snapshot.cluster.knows(Part::Subscriptions) => {
            "Mesos names no role, and the framework has several".into()
        }
        (Holder::Role(None), _) => "This source names no roles".into(),
        (Holder::Framework(id), _) => text!["Framework ", id],
        (Holder::Agent(id), _) => text!["Agent ", id],
        _ => "Pending operations, or tasks that this source does not list".into(),
    };
    Cell::prose(snapshot, text![sort, if row.inferred { " (role inferred)" } else { "" }])
}
