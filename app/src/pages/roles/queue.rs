use super::wording::say_share;
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::data::{derive, show};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::PageText;
use logic::table::{Cell, Table};
use model::cluster::RoleId;
use model::rollups::QueuedRole;
use model::snapshot::Snapshot;
use model::words::Text;
use queries::routing::Page;
use queries::routing::params::Exclusions;

/// The order in which the allocator serves roles.
#[component]
pub fn Queue() -> impl IntoView {
    let rule = show(|snapshot| {
        PageText::from(if snapshot.cluster.policy.random_order {
            "This master sorts at random by weight, so the only fixed rule is that roles under their guarantee go first."
        } else {
            "Roles under their guarantee go first, then the lowest weighted share at each level of the tree."
        })
    });
    view! { <DataTable label="Who is next" prefix="queue-" table=derive(table)><Footnote text=rule /></DataTable> }
}

fn table(snapshot: &Snapshot) -> Table {
    let rows = snapshot.report.roles.queue.iter().cloned().enumerate().collect_vec();
    Table::of(snapshot, rows, |snapshot, (_, queued): &(usize, QueuedRole)| {
        snapshot.cluster.roles[queued.role].name.clone()
    })
    .name("place", "Place", 4, |_, (place, _)| Cell::count(Some(place + 1)))
    .name("role", "Role", 12, |snapshot, (_, queued)| Cell::prose(snapshot, queued.role))
    .text("because", "Because", 22, |snapshot, (_, queued)| match queued.owed {
        true => Cell::badge(Tone::Accent, "Under its guarantee"),
        false => Cell::plain(shares(snapshot, queued.role)),
    })
    .text("frameworks_in_order", "Frameworks, in order", 20, |snapshot, (_, queued)| {
        Cell::prose(snapshot, Text::list(snapshot.report.roles.usage[queued.role].frameworks.iter().copied()))
    })
    .text("first_that_can_take_an_offer", "First that will take an offer", 14, |snapshot, (_, queued)| {
        let role = Some(snapshot.cluster.roles[queued.role].name.clone());
        match queued.taker {
            Some(framework) => Cell::prose(snapshot, framework),
            None => Cell::plain("none: see why").linked(Page::Exclusions.with(Exclusions { framework: None, role })),
        }
    })
    .when_empty("This is unknown, because this source lacks the weights, the agents or any subscribed framework.")
    .build()
}

/// From the top of the tree down, as they are compared.
fn shares(Snapshot { cluster, report, .. }: &Snapshot, role: RoleId) -> String {
    let share = |role: RoleId| say_share(cluster, report.roles.usage[role].share);
    let above = cluster
        .lineage(role)
        .skip(1)
        .map(|role| format!("{} has {}; within it, ", cluster.roles[role].name, share(role)));
    format!("{}share {}", above.collect_vec().into_iter().rev().join(""), share(role))
}
