use crate::components::bars::{BarRow, BarRows, Legend};
use crate::components::cluster_tables::{balance_bar, ledger_table};
use crate::components::controls::{ResourceSelect, pictured_resource};
use crate::components::coverage::{Needs, UnknownParts, visible};
use crate::components::flow::When;
use crate::components::layout::{Answer, Card, Heading};
use crate::components::links::{Chip, Chips};
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::data::{Derived, derive, show};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Paint;
use logic::page_text::{PageText, link, prose};
use model::cluster::{NameId, PORTS, Part};
use model::gates::Analysis;
use model::order::Ordered;
use model::rollups::{Balance, Entry, ledger};
use model::snapshot::Snapshot;
use model::words::{Scale, Text, agree, count, plural};
use queries::routing::params::{Pictured, Reservations};
use queries::routing::{Destination, ReservationOwner};

const MOST_BARS: usize = 10;

/// All that one role or agent has.
struct Holding {
    owner: Text,
    balance: Balance,
}

#[component]
pub fn ReservationsPage() -> impl IntoView {
    let all = derive(|snapshot| ledger(&snapshot.cluster));
    view! {
        <Needs parts=&[Part::Agents, Part::Reservations] otherwise="This source does not show what is reserved">
            <Heading answer=all.show(|snapshot, all| answer(&snapshot.cluster, all)) />
            <When holds=all.show(|_, all| !all.is_empty())><Ledger all /></When>
        </Needs>
    }
}

#[component]
fn Ledger(all: Derived<Vec<Entry>>) -> impl IntoView {
    let (asked, pictured) = (use_params::<Reservations>(), use_params::<Pictured>());
    let knows_use = show(|snapshot| snapshot.cluster.knows_reservation_use());
    let table = all.map(move |snapshot, all| {
        ledger_table(
            snapshot,
            rows(&snapshot.cluster, all, &asked.read()),
            Some(pictured_resource(snapshot, &pictured.read())),
        )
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
        <When holds=knows_use><UsedAgainstIdle all /></When>
        <DataTable label="Reservations" table controls=move || view! { <Chips chips /> } />
    }
}

#[component]
fn UsedAgainstIdle(all: Derived<Vec<Entry>>) -> impl IntoView {
    let (asked, pictured) = (use_params::<Reservations>(), use_params::<Pictured>());
    let by_agent = Memo::new(move |_| is_by_agent(&asked.read()));
    let holdings = all.map(move |snapshot, all| holdings(&snapshot.cluster, all, by_agent.get()));
    let rows = holdings
        .show(move |snapshot, all| bars(snapshot, all, pictured_resource(snapshot, &pictured.read()), &asked.read()));
    let rest = holdings.show(|_, all| {
        PageText::from((all.len() > MOST_BARS).then(|| format!("The largest {MOST_BARS} of {}.", count(all.len()))))
    });
    let chips = move || {
        let grouped = |by| Destination::here(Reservations { by, only: None, ..asked.get() });
        vec![
            Chip::new("role", "By role", grouped(None), !by_agent.get()),
            Chip::new("agent", "By agent", grouped(Some(ReservationOwner::Agent)), by_agent.get()),
        ]
    };
    view! {
        <Card title="Used against idle" aside=move || view! { <Chips chips /> <ResourceSelect /> }>
            <BarRows rows shape="h-2 min-w-16 rounded-full" />
            <Legend paints=vec![Paint::Used, Paint::ReservedIdle] />
            <Footnote text=rest />
        </Card>
    }
}

fn answer(cluster: &Analysis, all: &[Entry]) -> Answer {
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
    Answer::new(
        title,
        format!("Idle in all: {idle}. A reservation belongs to its role, not to the framework that made it."),
    )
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

fn holdings(cluster: &Analysis, all: &[Entry], by_agent: bool) -> Vec<Holding> {
    let by_owner =
        all.iter().ordered_by_key(|entry| by_agent.then_some(entry.agent)).chunk_by(|entry| owner(entry, by_agent));
    by_owner.into_iter().map(|(owner, entries)| Holding { owner, balance: Balance::of(cluster, entries) }).collect()
}

fn bars(snapshot: &Snapshot, all: &[Holding], name: NameId, asked: &Reservations) -> Vec<BarRow> {
    let largest = all.iter().ordered_by_key(|one| -one.balance.total.get(name)).take(MOST_BARS).collect_vec();
    let whole = largest.first().map_or(0, |one| one.balance.total.get(name));
    let row = |Holding { owner, balance }: &Holding| {
        let (key, total) = (owner.plain(&snapshot.cluster), balance.total.get(name));
        let said = format!(
            "{} of {} idle",
            Scale::of(name, total).number(balance.idle.get(name)),
            snapshot.cluster.say(name, total)
        );
        let figures = link(Destination::here(Reservations { only: Some(key.clone()), ..asked.clone() }), said);
        BarRow { key, name: prose(snapshot, owner.clone()), bar: balance_bar(balance, name, whole), figures }
    };
    largest.into_iter().map(row).collect()
}
