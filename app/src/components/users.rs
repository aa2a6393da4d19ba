//! The frameworks that hold the most.

use super::bars::{BarRow, BarRows};
use super::flow::When;
use super::layout::Card;
use super::links::Link;
use super::prose::Footnote;
use crate::data::derive;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::{Bar, Paint};
use logic::page_text::{PageText, prose};
use model::rollups::{Split, User, largest_users};
use model::snapshot::Snapshot;
use model::words::{percent, plural};
use queries::routing::{Destination, Page};

const MOST_USERS: usize = 6;

#[component]
pub fn LargestUsers() -> impl IntoView {
    let users = derive(|snapshot| largest_users(&snapshot.cluster, &snapshot.report.capacity.firm));
    let rows =
        users.show(|snapshot, users| users.iter().take(MOST_USERS).map(|user| row(snapshot, user)).collect_vec());
    let note = users.show(|_, users| {
        let bars = "Each bar shows the resource of which a framework holds the largest share of the cluster.";
        match users.len() {
            ..=MOST_USERS => PageText::from(bars),
            all => format!("These are the largest of {} that hold something. {bars}", plural(all, "framework")).into(),
        }
    });
    let all =
        || view! { <Link class="action print:hidden" to=Destination::from(Page::Allocations)>"All allocations"</Link> };
    view! {
        <When holds=move || !rows.read().is_empty()>
            <Card title="Largest users" aside=all><BarRows rows /> <Footnote text=note /></Card>
        </When>
    }
}

fn row(snapshot: &Snapshot, User { framework, allocated, dominant }: &User) -> BarRow {
    let (cluster, held) = (&snapshot.cluster, allocated.get(*dominant));
    let total = snapshot.report.capacity.firm.get(dominant).map_or(0, Split::total);
    BarRow {
        key: cluster.frameworks[*framework].id.clone(),
        name: prose(snapshot, *framework),
        bar: Bar::new([(Paint::Allocated, held)], total),
        figures: format!("{} · {}", cluster.say(*dominant, held), percent(held, total)).into(),
    }
}
