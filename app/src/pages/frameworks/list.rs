use super::flow_cells::{decline_filters, last_offer, oldest_offer, rate};
use super::wording::{absent, say_registered, say_roles};
use crate::components::cluster_tables::{OperationsTable, operations_table};
use crate::components::coverage::Needs;
use crate::components::layout::{Answer, Heading};
use crate::components::links::{Chip, Chips};
use crate::components::table::DataTable;
use crate::data::{derive, show};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, link};
use logic::table::{Cell, Table};
use model::cluster::Framework;
use model::cluster::{Author, Cluster, FrameworkId, FrameworkState, PORTS, Part, Quantities};
use model::order::Ordered;
use model::search::framework_key;
use model::snapshot::Snapshot;
use model::words::{agree, count, plural};
use queries::links;
use queries::routing::params::{Among, Frameworks};
use queries::routing::{Destination, FrameworkSet, Page};

#[component]
pub fn FrameworksPage() -> impl IntoView {
    let (asked, among) = (use_params::<Frameworks>(), use_params::<Among>());
    let chips = move || {
        let label = match asked.read().state {
            Some(FrameworkSet::In(state)) => Some(state.label()),
            Some(FrameworkSet::NotRemoved) => Some("Not removed"),
            None => (!among.read().among.is_empty()).then_some("Those counted"),
        };
        Vec::from_iter(
            label.map(|label| Chip::narrowing(label, Destination::here(Frameworks::default()).and(Among::default()))),
        )
    };
    let table = derive(move |snapshot| table(snapshot, rows(&snapshot.cluster, asked.read().state, &among.read())));
    let orphans = derive(|snapshot| operations_table(snapshot, &|one| matches!(one.author, Author::Unlisted(_))));
    view! {
        <Needs parts=&[Part::Frameworks] otherwise="This source lists no frameworks">
            <Heading answer=show(|snapshot| answer(&snapshot.cluster)) />
            <DataTable label="Frameworks" table controls=move || view! { <Chips chips /> } />
            <OperationsTable table=orphans />
        </Needs>
    }
}

fn answer(cluster: &Cluster) -> Answer {
    let states =
        cluster.frameworks.iter().map(|one| one.state).counts().into_iter().ordered().map(|(state, number)| {
            let list = Page::Frameworks.with(Frameworks { state: Some(FrameworkSet::In(state)) });
            link(list, format!("{} {}", count(number), state.label().to_lowercase()))
        });
    let states = PageText::join(states, " · ");
    let away =
        cluster.live_frameworks().filter(|(_, one)| one.state.orphans_its_work()).map(|(_, one)| one).collect_vec();
    if away.is_empty() {
        let live = cluster.live_frameworks().count();
        let tasks =
            cluster.task_count().map(|tasks| format!(" {} {}", agree(live, "runs", "run"), plural(tasks, "task")));
        return Answer::new(plural(live, "framework") + &tasks.unwrap_or_default(), states);
    }
    let held: Quantities = away.iter().flat_map(|one| &one.holdings).map(|holding| &holding.amounts).sum();
    let orphans: Option<u32> = away.iter().map(|one| one.tasks).sum();
    let orphans = orphans.map(|tasks| format!(", with {}", plural(tasks, "orphaned task")));
    Answer::new(
        format!(
            "{} {} not come back since the failover",
            plural(away.len(), "framework"),
            agree(away.len(), "has", "have")
        ),
        page_text!["Still held: ", cluster.say_all(&held.only(|name| name != PORTS)), orphans, ". ", states],
    )
}

fn rows(cluster: &Cluster, set: Option<FrameworkSet>, Among { among }: &Among) -> Vec<FrameworkId> {
    let is_in_set = |&id: &FrameworkId| match set {
        None => true,
        Some(FrameworkSet::NotRemoved) => cluster.frameworks[id].state != FrameworkState::Completed,
        Some(FrameworkSet::In(state)) => cluster.frameworks[id].state == state,
    };
    let is_among = |&id: &FrameworkId| among.is_empty() || among.iter().any(|key| key == framework_key(cluster, id));
    cluster.frameworks.indices().filter(is_in_set).filter(is_among).collect()
}

fn table(snapshot: &Snapshot, rows: Vec<FrameworkId>) -> Table {
    let is_watched = snapshot.report.flow.watched_since.is_some();
    let has_flow = is_watched && snapshot.cluster.knows(Part::OfferFlow);
    let optional = |Snapshot { cluster, .. }: &Snapshot, id: FrameworkId, text: fn(&Framework) -> &Option<String>| {
        let one = &cluster.frameworks[id];
        text(one).as_ref().map_or_else(|| Cell::muted(absent(cluster, one)), Cell::plain)
    };
    Table::of(snapshot, rows, |snapshot, &id: &FrameworkId| snapshot.cluster.frameworks[id].id.clone())
        .name("framework", "Framework", 11, |snapshot, &id| Cell::prose(snapshot, id))
        .name("state", "State", 8, |snapshot, &id| {
            let state = snapshot.cluster.frameworks[id].state;
            Cell::badge(state, state.label())
        })
        .text("roles", "Roles", 12, |snapshot, &id| {
            Cell::prose(snapshot, say_roles(&snapshot.cluster, &snapshot.cluster.frameworks[id]))
        })
        .number("open_agents", "Open agents", 7, open_agents)
        .number("offers_sent", "Offers a minute", 7, rate(|rates| rates.sent))
        .only_if(has_flow)
        .number("offers_accepted", "Accepted a minute", 7, rate(|rates| rates.accepted))
        .only_if(has_flow)
        .number("offers_declined", "Declined a minute", 7, rate(|rates| rates.declined))
        .optional()
        .only_if(has_flow)
        .number("offers_rescinded", "Rescinded a minute", 7, rate(|rates| rates.rescinded))
        .optional()
        .only_if(has_flow)
        .number("last_offer", "No offer for", 8, last_offer)
        .only_if(has_flow)
        .number("oldest_offer", "Oldest offer", 8, oldest_offer)
        .only_if(is_watched)
        .number("decline_filters", "Decline filters", 7, decline_filters)
        .optional()
        .number("tasks", "Tasks", 5, |Snapshot { cluster, .. }, &id| {
            let tasks = cluster.frameworks[id].tasks.map(|tasks| tasks as usize);
            Cell::count_of(tasks, links::only_tasks(links::framework(cluster, id)))
        })
        .amounts(&snapshot.resource_names(), |snapshot, &id, name| {
            Some(snapshot.cluster.frameworks[id].allocated().get(name))
        })
        .remark("capabilities", "Capabilities", 16, |snapshot, &id| {
            Cell::plain(snapshot.cluster.frameworks[id].capabilities.join(", "))
        })
        .only_if(snapshot.cluster.knows(Part::Subscriptions))
        .name("principal", "Principal", 8, move |snapshot, &id| optional(snapshot, id, |one| &one.principal))
        .optional()
        .name("user", "User", 6, move |snapshot, &id| optional(snapshot, id, |one| &one.user))
        .optional()
        .name("registered", "Registered", 8, |snapshot, &id| {
            let one = &snapshot.cluster.frameworks[id];
            Cell::time(snapshot, one.registered, &say_registered(one).plain(&snapshot.cluster))
        })
        .optional()
        .name("id", "Id", 23, |snapshot, &id| Cell::plain(&snapshot.cluster.frameworks[id].id))
        .optional()
        .when_empty(if snapshot.cluster.frameworks.is_empty() {
            "No framework is registered."
        } else {
            "No framework is in this state."
        })
        .build()
}

/// In its worst-served role that asks.
fn open_agents(snapshot: &Snapshot, &id: &FrameworkId) -> Cell {
    let cluster = &snapshot.cluster;
    match snapshot.reach_of(id).iter().filter(|one| one.asking).min_by_key(|one| one.open()) {
        _ if !cluster.knows(Part::Agents) || !cluster.knows(Part::Subscriptions) => Cell::unknown(),
        None => Cell::muted("not asking"),
        Some(one) if one.is_starved() => {
            Cell::plain("none: see why").valued(0.0).linked(links::exclusions(cluster, id, one.role))
        }
        Some(one) => Cell::count_of(Some(one.open()), links::exclusions(cluster, id, one.role)),
    }
}
