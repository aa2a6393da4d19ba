use crate::components::cluster_pictures::ReservationsPicture;
use crate::components::cluster_tables::ledger_table;
use crate::components::controls::pictured_resource;
use crate::components::coverage::{Needs, UnknownParts, visible};
use crate::components::flow::When;
use crate::components::layout::{Answer, Heading};
use crate::components::links::{Chip, Chips};
use crate::components::table::DataTable;
use crate::data::{Derived, derive, show};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::prose;
use model::cluster::{PORTS, Part};
use model::gates::Analysis;
use model::headlines::reservations_in_trouble;
use model::order::Ordered;
use model::rollups::{Balance, Entry, ledger};
use model::snapshot::Snapshot;
use model::words::{Text, agree, plural};
use queries::routing::params::{Pictured, Reservations};
use queries::routing::{Destination, ReservationOwner};

#[component]
pub fn ReservationsPage() -> impl IntoView {
    let all = derive(|snapshot| ledger(&snapshot.cluster));
    view! {
        <Needs parts=&[Part::Agents, Part::Reservations] otherwise="This source does not show what is reserved">
            <Heading answer=all.show(|snapshot, all| answer(snapshot, all)) />
            <When holds=all.show(|_, all| !all.is_empty())><Ledger all /></When>
        </Needs>
    }
}

#[component]
fn Ledger(all: Derived<Vec<Entry>>) -> impl IntoView {
    let (asked, pictured) = (use_params::<Reservations>(), use_params::<Pictured>());
    let knows_use = show(|snapshot| snapshot.cluster.knows_reservation_use());
    let entries = all.map(move |snapshot, all| rows(&snapshot.cluster, all, &asked.read()));
    let table = entries.map(move |snapshot, entries| {
        ledger_table(snapshot, entries.to_vec(), Some(pictured_resource(snapshot, &pictured.read())))
    });
    let chips = move || {
        let asked = asked.get();
        let everyone = Destination::here(Reservations { only: None, ..asked.clone() });
        let owner = asked.only.as_ref().map(|name| Chip::narrowing(format!("Only {name}"), everyone));
        let switched = Destination::here(Reservations { idle: !asked.idle, ..asked.clone() });
        let idle = knows_use.get().then(|| Chip::new("idle", "With something idle", switched, asked.idle));
        owner.into_iter().chain(idle).collect_vec()
    };
    view! {
        <UnknownParts parts=&[Part::ReservationDetail] />
        <ReservationsPicture entries />
        <DataTable label="Reservations" table controls=move || view! { <Chips chips /> } />
    }
}

fn answer(snapshot: &Snapshot, all: &[Entry]) -> Answer {
    let cluster = &snapshot.cluster;
    if all.is_empty() {
        let title = format!("Nothing{} is reserved", visible(cluster));
        return Answer::new(title, "A reservation sets part of an agent aside for one role.");
    }
    let (balance, those) = (Balance::of(cluster, all), plural(all.len(), "reservation"));
    if !cluster.knows_reservation_use() {
        let title = format!("{those} of {}", cluster.say_each(balance.total.iter().take(2)));
        return Answer::new(title, "This source does not show how much of that is in use.");
    }
    let title = match balance.total.iter().next() {
        Some((name, total)) => {
            let (total, idle) = (cluster.say(name, total), cluster.say(name, balance.idle.get(name)));
            format!("{those} {} {total}, and {idle} of that is idle", agree(all.len(), "holds", "hold"))
        }
        None => those,
    };
    let idle = cluster.say_all(&balance.idle.only(|name| name != PORTS));
    let rest = format!("Idle in all: {idle}. A reservation belongs to its role, not to the framework that made it.");
    Answer::new(title, prose(snapshot, Text::sentences([reservations_in_trouble(snapshot), rest.into()])))
}

fn is_by_agent(asked: &Reservations) -> bool {
    asked.by == Some(ReservationOwner::Agent)
}

fn owner(entry: &Entry, by_agent: bool) -> Text {
    if by_agent { entry.agent.into() } else { entry.role.into() }
}

fn rows(cluster: &Analysis, all: &[Entry], asked: &Reservations) -> Vec<Entry> {
    let by_agent = is_by_agent(asked);
    let owned = all
        .iter()
        .filter(|entry| asked.only.as_ref().is_none_or(|name| owner(entry, by_agent).plain(cluster) == *name));
    let wanted = owned.filter(|entry| !asked.idle || !Balance::of(cluster, [*entry]).idle.is_empty());
    wanted.cloned().ordered_by_key(|entry| by_agent.then_some(entry.agent)).collect()
}
