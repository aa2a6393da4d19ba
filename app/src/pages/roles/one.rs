use super::tree::{RoleTree, gauge, guarantee, limit, quota_picture};
use super::wording::{say_share, say_weight, what_is_consumed};
use crate::components::cluster_pictures::RolesPicture;
use crate::components::cluster_tables::{ledger_table, reach_table, resource_cell};
use crate::components::coverage::UnknownParts;
use crate::components::findings::FindingsAbout;
use crate::components::flow::When;
use crate::components::history::HistoryOf;
use crate::components::layout::{Answer, Heading};
use crate::components::links::Link;
use crate::components::missing::{Missing, OrMissing};
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::components::usage;
use crate::data::{Derived, derive, show};
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::{PageText, prose};
use logic::table::{Cell, Table};
use model::cluster::{NameId, Part, Quantities, RoleId};
use model::rollups::{Usage, ledger};
use model::search::find_role;
use model::snapshot::Snapshot;
use model::tasks::UsagePlace;
use model::text;
use model::words::{Thing, plural};
use queries::routing::params::{Allocations, Findings, Fit, PlannedQuota};
use queries::routing::{Destination, Page};

#[component]
pub fn RolePage(name: String) -> impl IntoView {
    let lookup = derive(move |Snapshot { cluster, .. }| {
        find_role(cluster, &name)
            .map_err(|error| Missing::new(cluster, error, Page::Roles, |name| Page::Role(name).into()))
    });
    view! { <OrMissing lookup let:role><RoleDetails role /></OrMissing> }
}

#[component]
fn RoleDetails(role: Derived<RoleId>) -> impl IntoView {
    let name = role.show(|snapshot, role| snapshot.cluster.roles[**role].name.clone());
    let allocations = move || {
        Destination::from(Page::Allocations.with(Allocations { role: Some(name.get()), ..Allocations::default() }))
    };
    let fit = move || Destination::from(Page::Fit.with(Fit { role: name.get(), ..Fit::default() }));
    // Only a top-level role can have one.
    let top = move || name.read().split('/').next().unwrap_or_default().to_owned();
    let plan = move || Destination::from(Page::Plan.with(PlannedQuota { quota: top(), ..PlannedQuota::default() }));
    let subtree = role.map(|Snapshot { cluster, report, .. }, role| {
        report.roles.outline.iter().copied().filter(|row| cluster.is_within(row.role, **role)).collect_vec()
    });
    let frameworks =
        role.map(|snapshot, role| reach_table(snapshot, &|reach| snapshot.cluster.is_within(reach.role, **role)));
    view! {
        <Heading answer=role.show(|snapshot, role| answer(snapshot, **role))>
            <Link class="button" to=allocations>"Its allocations"</Link>
            <Link class="button" to=fit>"Will it fit"</Link>
            <Link class="button" to=plan>"Plan its quota"</Link>
        </Heading>
        <UnknownParts parts=&[Part::Quota, Part::Subscriptions, Part::Reservations] />
        <FindingsAbout owner=move || Findings { role: Some(name.get()), ..Findings::default() } />
        <DataTable label="Resources" prefix="resources-" table=role.map(|snapshot, role| amounts(snapshot, **role))>
            <Footnote text=show(|snapshot| PageText::from(what_is_consumed(&snapshot.cluster))) />
        </DataTable>
        <usage::Usage place=move || UsagePlace { role: Some(name.get()), ..UsagePlace::default() } />
        <When holds=subtree.show(|_, roles| roles.len() > 1)>
            <RolesPicture within=move || Some(name.get()) />
            <RoleTree label="With its children" roles=subtree />
        </When>
        <DataTable label="Frameworks" prefix="frameworks-" table=frameworks only_with_rows=true />
        <DataTable label="Reservations" prefix="reservations-" table=role.map(|snapshot, role| reservations(snapshot, **role))
            only_with_rows=true />
        <HistoryOf thing=role.show(|snapshot, role| Thing::role(&snapshot.cluster, **role)) />
    }
}

fn answer(snapshot: &Snapshot, role: RoleId) -> Answer {
    let (cluster, roles) = (&snapshot.cluster, &snapshot.report.roles);
    let (one, usage) = (&cluster.roles[role], &roles.usage[role]);
    let title = match roles.gauges(cluster, role).first().filter(|gauge| gauge.limit != Some(0) || gauge.is_at_limit())
    {
        _ if !usage.is_known => format!("What role {} holds is unknown in this source", one.name),
        Some(gauge) => format!("Role {} is at {}", one.name, gauge.caption(cluster)),
        None => format!("Role {} holds {}", one.name, cluster.say_each(usage.allocated.iter().take(2))),
    };
    let place = roles.queue.iter().position(|queued| queued.role == role);
    let place = place.map(|place| format!("Number {} in a line of {}. ", place + 1, plural(roles.queue.len(), "role")));
    let below = text![
        format!("Weight {}; weighted share {}. ", say_weight(one.weight), say_share(cluster, usage.share)),
        place.unwrap_or_default(),
        one.parent.map(|parent| text!["It is part of ", parent, "."]).unwrap_or_default(),
    ];
    Answer::new(title, prose(snapshot, below))
}

/// Those that it owns or inherits.
fn reservations(snapshot: &Snapshot, role: RoleId) -> Table {
    let (cluster, mut entries) = (&snapshot.cluster, ledger(&snapshot.cluster));
    entries.retain(|entry| cluster.is_within(entry.role, role) || cluster.is_within(role, entry.role));
    ledger_table(snapshot, entries, None)
}

fn amounts(snapshot: &Snapshot, role: RoleId) -> Table {
    let used = |part: fn(&Usage) -> &Quantities| {
        move |snapshot: &Snapshot, &name: &NameId| {
            let usage = &snapshot.report.roles.usage[role];
            Cell::amount(name, usage.is_known.then(|| part(usage).get(name)))
        }
    };
    let quota = &snapshot.cluster.roles[role].quota;
    let bounded = quota.guarantee.iter().chain(quota.limit.iter()).map(|(name, _)| name);
    let names = snapshot.resource_names().into_iter().chain(bounded).unique().collect_vec();
    Table::of(snapshot, names, |snapshot, &name: &NameId| snapshot.cluster.resource_name(name).to_owned())
        .name("resource", "Resource", 7, |snapshot, &name| resource_cell(&snapshot.cluster, name))
        .picture("quota", "Quota", 16, move |snapshot, &name| {
            quota_picture(snapshot, gauge(snapshot, role, Some(name)))
        })
        .only_if(snapshot.report.roles.usage[role].is_known)
        .number("allocated", "Allocated", 6, used(|usage| &usage.allocated))
        .number("on_offer", "On offer", 6, used(|usage| &usage.offered))
        .number("reserved", "Reserved", 6, move |snapshot, &name| {
            Cell::amount(name, Some(snapshot.report.roles.usage[role].reserved.get(name)))
        })
        .only_if(snapshot.cluster.knows(Part::Reservations))
        .number("consumed", "Consumed", 6, used(|usage| &usage.consumed))
        .number("guarantee", "Guarantee", 6, move |snapshot, &name| guarantee(snapshot, role, name))
        .number("limit", "Limit", 6, move |snapshot, &name| limit(snapshot, role, name))
        .build()
}
