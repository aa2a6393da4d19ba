use super::wording::what_is_consumed;
use super::wording::{say_share, say_weight};
use crate::components::bars::gauge_caption;
use crate::components::controls::pictured_resource;
use crate::components::links::{Chip, Chips};
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::data::Derived;
use crate::data::{show, use_hues};
use crate::router::use_params;
use leptos::prelude::*;
use logic::look::Bar;
use logic::page_text;
use logic::page_text::{PageSpan, PageText, prose};
use logic::picture::Hues;
use logic::table::{Cell, Table};
use model::cluster::{CPUS, Milli, NameId, Part, RoleId};
use model::rollups::{Gauge, OutlinedRole};
use model::snapshot::Snapshot;
use model::words::Text;
use queries::routing::Destination;
use queries::routing::params::{Among, Pictured};
use std::sync::Arc;

#[component]
pub fn RoleTree(label: &'static str, roles: Derived<Vec<OutlinedRole>>) -> impl IntoView {
    let (pictured, among, hues) = (use_params::<Pictured>(), use_params::<Among>(), use_hues());
    let table = roles.map(move |snapshot, roles| table(snapshot, roles.clone(), &pictured.read(), hues.get()));
    let chips = move || {
        Vec::from_iter(
            (!among.read().among.is_empty())
                .then(|| Chip::narrowing("Those counted", Destination::here(Among::default()))),
        )
    };
    view! {
        <DataTable label table controls=move || view! { <Chips chips /> }>
            <Footnote text=show(|snapshot| PageText::from(what_is_consumed(&snapshot.cluster))) />
        </DataTable>
    }
}

/// Unless a resource is chosen, each role's consumption is told in its most pressing one.
fn table(snapshot: &Snapshot, rows: Arc<Vec<OutlinedRole>>, pictured: &Pictured, hues: Hues) -> Table {
    let (cluster, name) = (&snapshot.cluster, pictured_resource(snapshot, pictured));
    let (resource, knows_idle) =
        (pictured.resource.as_ref().map(|_| name), cluster.knows(Part::Agents) && cluster.knows_reservation_use());
    let share = |snapshot: &Snapshot, row: &OutlinedRole| snapshot.report.roles.usage[row.role].share;
    Table::of(snapshot, rows, |snapshot, row: &OutlinedRole| snapshot.cluster.roles[row.role].name.clone())
        .name("role", "Role", 12, move |snapshot, row| {
            let name = page_text![PageSpan::Swatch(hues.of(&snapshot.cluster, row.role)), prose(snapshot, row.role)];
            Cell::prose(snapshot, row.role).showing(name).indented(row.depth)
        })
        .number("allocated", &format!("{} allocated", cluster.title_of(name)), 6, move |snapshot, row| {
            let usage = &snapshot.report.roles.usage[row.role];
            Cell::amount(name, usage.is_known.then(|| usage.allocated.get(name)))
        })
        .not_in_file()
        .number("idle", "Reserved and idle", 6, move |snapshot, row| {
            Cell::amount(name, knows_idle.then(|| snapshot.report.roles.usage[row.role].reserved_idle.get(name)))
        })
        .not_in_file()
        .name("consumed", "Consumed", 13, move |snapshot, row| match gauge(snapshot, row.role, resource) {
            Some(gauge) => Cell::sentence(gauge_caption(&snapshot.cluster, &gauge)).valued(gauge.consumed as f64),
            None => Cell::unknown(),
        })
        .filed_by_resource("consumed", |snapshot, row, name| {
            Cell::amount(name, gauge(snapshot, row.role, Some(name)).map(|gauge| gauge.consumed))
        })
        .text("guarantee", "Guarantee", 11, |snapshot, row| {
            bounds(snapshot, snapshot.cluster.roles[row.role].quota.guarantee.iter().collect(), "none")
        })
        .filed_by_resource("guarantee", |snapshot, row, name| guarantee(snapshot, row.role, name))
        .text("limit", "Limit", 11, |snapshot, row| {
            bounds(snapshot, snapshot.cluster.roles[row.role].quota.limit.iter().collect(), "no limit")
        })
        .filed_by_resource("limit", |snapshot, row, name| limit(snapshot, row.role, name))
        .number("weight", "Weight", 4, |snapshot, row| {
            let weight = snapshot.cluster.roles[row.role].weight;
            weight.map_or_else(Cell::unknown, |value| Cell::plain(say_weight(weight)).valued(value))
        })
        .name("weighted_share", "Weighted share", 10, move |snapshot, row| {
            let said = say_share(&snapshot.cluster, share(snapshot, row));
            share(snapshot, row).map_or_else(Cell::unknown, |share| Cell::plain(said).valued(share.weighted))
        })
        .not_in_file()
        .number("percent", "Weighted share (%)", 10, move |snapshot, row| {
            share(snapshot, row).map_or_else(Cell::unknown, |share| Cell::default().valued(share.weighted * 100.0))
        })
        .only_in_file()
        .name("dominant", "Dominant resource", 10, move |snapshot, row| match share(snapshot, row) {
            Some(share) => Cell::plain(share.dominant.map_or("none", |name| snapshot.cluster.title_of(name))),
            None => Cell::unknown(),
        })
        .only_in_file()
        .text("frameworks", "Frameworks", 14, |snapshot, row| {
            match &snapshot.report.roles.usage[row.role].frameworks[..] {
                [] if snapshot.cluster.knows(Part::Subscriptions) => Cell::muted("none"),
                [] => Cell::unknown(),
                frameworks => Cell::prose(snapshot, Text::list(frameworks.iter().copied())),
            }
        })
        .when_empty("This source names no role.")
        .build()
}

/// `None` where the source does not tell what the role holds.
pub fn gauge(snapshot: &Snapshot, role: RoleId, resource: Option<NameId>) -> Option<Gauge> {
    let (cluster, roles) = (&snapshot.cluster, &snapshot.report.roles);
    let pressing = || roles.gauges(cluster, role).first().map(|gauge| gauge.name);
    let usual = || snapshot.report.capacity.firm.keys().next().copied().unwrap_or(CPUS);
    roles.usage[role].is_known.then(|| roles.gauge(cluster, role, resource.or_else(pressing).unwrap_or_else(usual)))
}

pub fn quota_picture(snapshot: &Snapshot, gauge: Option<Gauge>) -> Cell {
    let Some(gauge) = gauge else { return Cell::default() };
    let total = snapshot.report.capacity.firm.get(&gauge.name).map_or(0, |split| split.total());
    Cell::default().with_bar(Bar::of_gauge(&gauge, total))
}

pub fn guarantee(snapshot: &Snapshot, role: RoleId, name: NameId) -> Cell {
    bound(snapshot, name, snapshot.report.roles.gauge(&snapshot.cluster, role, name).guarantee, "none")
}

pub fn limit(snapshot: &Snapshot, role: RoleId, name: NameId) -> Cell {
    bound(snapshot, name, snapshot.cluster.roles[role].quota.limit.get(name), "no limit")
}

fn bound(snapshot: &Snapshot, name: NameId, amount: Option<Milli>, none: &str) -> Cell {
    if amount.is_none() && snapshot.cluster.knows(Part::Quota) { Cell::muted(none) } else { Cell::amount(name, amount) }
}

fn bounds(Snapshot { cluster, .. }: &Snapshot, amounts: Vec<(NameId, Milli)>, none: &str) -> Cell {
    match amounts.is_empty() {
        _ if !cluster.knows(Part::Quota) => Cell::unknown(),
        true => Cell::muted(none),
        false => Cell::plain(cluster.say_each(amounts.into_iter())),
    }
}
