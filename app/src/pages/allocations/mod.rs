//! Who holds what: role → framework → agent → executor → task.

mod level;
mod over_time;
mod pictures;
mod table;

use crate::components::cluster_tables::{OffersTable, WorkTable, offers_table};
use crate::components::controls::ResourceTabs;
use crate::components::coverage::{Needs, UnknownParts};
use crate::components::flow::When;
use crate::components::layout::{Answer, Awaited, Heading};
use crate::components::links::Link;
use crate::components::links::{Chip, Chips};
use crate::components::missing::OrMissing;
use crate::components::table::DataTable;
use crate::data::use_hues;
use crate::data::{AllTasks, Derived, use_answer, use_snapshot};
use crate::data::{show, use_data};
use crate::router::use_params;
use leptos::prelude::*;
use level::Level;
use logic::page_text::prose;
use logic::page_text::{PageText, link};
use model::cluster::CPUS;
use model::cluster::{Cluster, Part, Quantities};
use model::headlines::largest_holder;
use model::rollups::Path;
use model::rollups::portions;
use model::services::{Shares, TeamName};
use model::snapshot::Snapshot;
use model::usage::UsageKey;
use over_time::OverTime;
use pictures::Pictures;
use queries::routing::params::{Allocations, Pictured, WorkList};
use queries::routing::params::{Summed, Team};
use queries::routing::{Destination, WorkKind};
use queries::tab::server::ListShares;
use table::holders_table;

#[component]
pub fn AllocationsPage() -> impl IntoView {
    let (asked, pictured) = (use_params::<Allocations>(), use_params::<Pictured>());
    // In the tree an agent stands under a framework.
    let place = Memo::new(move |_| {
        let place = asked.get();
        Allocations { agent: place.agent.filter(|_| place.framework.is_some()), ..place }
    });
    let needs_tasks = Memo::new(move |_| place.read().framework.is_some());
    let tasks = use_answer(use_snapshot().query(move |_, _| needs_tasks.get().then_some(AllTasks)));
    let lookup = tasks
        .or_nothing()
        .map(move |snapshot, tasks| Level::new(snapshot, Option::clone(tasks), &place.read(), pictured.get()));
    let (data, team) = (use_data(), use_params::<Team>());
    // The name of the one role that holds everything would say nothing.
    let has_one_role = show(|snapshot| {
        snapshot.cluster.knows(Part::Tasks) && portions(&snapshot.cluster, None, Path::default(), CPUS).len() == 1
    });
    let shares = use_answer(move || has_one_role.get().then(|| ListShares { team: team.get().team, most: Some(1) }));
    view! {
        <Needs parts=&[Part::Frameworks] otherwise="This source does not show who holds what">
            <OrMissing lookup let:level>
                <Heading answer=level.show(move |snapshot, level| answer(snapshot, level, shares.latest().as_deref()))>
                    <When holds=move || data.can_travel() && place.get() == Allocations::default()>
                        <Link class="button" to=Destination::here(Summed { sum: Some(UsageKey::Service) })>"Who used what"</Link>
                    </When>
                    <ResourceTabs />
                </Heading>
                <When holds=level.show(|_, level| !level.awaits_tasks()) fallback=move || view! { <Awaited answer=tasks what="Loading the tasks…" /> }>
                    <Holders level place />
                </When>
            </OrMissing>
        </Needs>
    }
}

#[component]
fn Holders(level: Derived<Level>, place: Memo<Allocations>) -> impl IntoView {
    let (list, hues) = (use_params::<WorkList>(), use_hues());
    let lists_work = Memo::new(move |_| list.read().list.is_some());
    let chips = move || {
        let switched = WorkList { list: (!lists_work.get()).then_some(WorkKind::Tasks) };
        vec![Chip::new("list", "List every task", Destination::here(switched), lists_work.get())]
    };
    let offers = level.map(|snapshot, level| {
        let cluster = &snapshot.cluster;
        offers_table(snapshot, |framework, offer| level.path.covers(cluster, offer.role, framework, Some(offer.agent)))
            .when_empty(without_offers(cluster))
            .build()
    });
    view! {
        <UnknownParts parts=&[Part::Tasks] />
        <Pictures level place />
        <When holds=lists_work><div data-reveal=""><WorkTable place /></div></When>
        <DataTable label="Allocations" table=level.map(move |snapshot, level| holders_table(snapshot, level, hues.get()))
            total_lead="The rows add up to" controls=move || view! { <Chips chips /> } />
        <When holds=move || place.get() == Allocations::default()><OverTime /></When>
        <OffersTable table=offers />
    }
}

fn answer(snapshot: &Snapshot, level: &Level, shares: Option<&Shares>) -> Answer {
    let (cluster, path) = (&snapshot.cluster, level.path);
    let (held, steps) = (cluster.say(level.resource, level.total.get(level.resource)), level.trail(cluster));
    let title: PageText = match steps.last().filter(|_| path != Path::default()) {
        Some((host, _)) if path.agent.is_some() && path.executor.is_none() => {
            format!("{} holds {held} on {host}", path.framework.map_or("", |id| &cluster.frameworks[id].label)).into()
        }
        Some((label, _)) => format!("{label} holds {held}").into(),
        None => {
            let nothing = || format!("No {} is allocated", cluster.noun_of(level.resource)).into();
            let of_user = shares
                .and_then(largest_user)
                .filter(|_| !level.rows.is_empty())
                .map(|user| format!("{held} is allocated, and the largest user is {user}").into());
            prose(snapshot, of_user.or_else(|| largest_holder(snapshot, level.resource)).unwrap_or_else(nothing))
        }
    };
    if path == Path::default() {
        return Answer::new(title, "Choose a block to light it up on every host, or a role to go into it.");
    }
    Answer::new(title, PageText::join(steps.into_iter().map(|(label, to)| link(to, label)), " › "))
}

fn largest_user(shares: &Shares) -> Option<String> {
    match shares.teams.0.first().map(|share| &share.team) {
        Some(TeamName::Named(name)) => Some(format!("{} {name}", shares.keys.chosen.as_ref()?)),
        _ => Some(shares.services.0.first()?.service.as_ref()?.0.clone()),
    }
}

/// A summary has the sum of the offers, but no list of them.
fn without_offers(cluster: &Cluster) -> String {
    let offered: Quantities = cluster.frameworks.iter().map(|framework| &framework.offered).sum();
    if offered.is_empty() || cluster.frameworks.iter().any(|framework| !framework.offers.is_empty()) {
        return "None. An offer is not an allocation, and is never counted above.".to_owned();
    }
    format!("This source does not list them. In the whole cluster, {} is on offer.", cluster.say_all(&offered))
}
