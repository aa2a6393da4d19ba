//! Who holds what, and where it runs. A holder that is chosen in either is lit in both.

use super::level::Level;
use super::table::names_table;
use crate::components::controls::{GroupSelect, Select, option};
use crate::components::flow::{Found, When};
use crate::components::host_labels::labels_note;
use crate::components::layout::{Awaited, Card};
use crate::components::links::{Chip, Chips, Link};
use crate::components::picture::{Drawing, PictureCard};
use crate::components::prose::Empty;
use crate::components::table::DataTable;
use crate::components::teams::TeamSelect;
use crate::data::{AllTasks, Derived, show, use_answer};
use crate::router::{use_params, use_router};
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::PageText;
use logic::picture::{Holders, host_map, usual_holders};
use model::cluster::{Part, Selector};
use model::rollups::usual_grouping;
use model::services::TeamKeys;
use queries::routing::params::Team;
use queries::routing::params::{Allocations, Fleet, Grouped, Lit, Opened};
use queries::routing::{Destination, Grouping, Word};
use queries::tab::server::ListShares;

const TITLE: &str = "Who holds it";

#[component]
pub fn Pictures(level: Derived<Level>, place: Memo<Allocations>) -> impl IntoView {
    let (asked, lit) = (use_params::<Grouped>(), use_params::<Lit>());
    let knows_tasks = show(|snapshot| snapshot.cluster.knows(Part::Tasks));
    // Chosen once for each place, so that the picture does not change its kind as frameworks come and go.
    let usual = show(move |snapshot| usual_holders(&snapshot.cluster, place.read().framework.is_some()));
    let usual = Memo::new(move |_| place.with(|_| usual.get_untracked()));
    let grouping = Memo::new(move |_| asked.read().group.filter(|_| knows_tasks.get()).unwrap_or(usual.get()));
    let are_few = show(|snapshot| Holders::are_tasks_few(&snapshot.cluster));
    let wants_tasks = Memo::new(move |_| {
        let is_asked =
            grouping.get().names_services() || lit.read().lit_framework.is_some() || place.read().framework.is_some();
        knows_tasks.get() && (is_asked || are_few.get())
    });
    let tasks = use_answer(crate::data::use_snapshot().query(move |_, _| wants_tasks.get().then_some(AllTasks)));
    let team = use_params::<Team>();
    let is_by_team = move || grouping.get() == Grouping::TeamThenName;
    let shares = use_answer(move || is_by_team().then(|| ListShares { team: team.get().team, most: None }));
    let keys = Memo::new(move |_| shares.latest().map(|shares| shares.keys.clone()).unwrap_or_default());
    let resource = level.show(|snapshot, level| snapshot.cluster.resource_name(level.resource).to_owned());
    let holders = tasks.or_nothing().filter_map(move |snapshot, tasks| {
        let (cluster, workload) = (&snapshot.cluster, Option::clone(tasks));
        if workload.is_none() && wants_tasks.get() && (grouping.get().names_services() || are_few.get()) {
            return None;
        }
        let (path, name) =
            (place.read().path(cluster, workload.as_deref()).ok()?, cluster.resource_named(&resource.read())?);
        let shares = if is_by_team() { shares.latest()? } else { Default::default() };
        Some(Holders::new(snapshot, workload, path, name, grouping.get(), lit.get()).with_teams(&shares))
    });
    let up = level.show(|snapshot, level| {
        let (_, parent) = level.trail(&snapshot.cluster).into_iter().nth_back(1)?;
        Some(Destination::from(parent))
    });
    let awaited = move || view! { <Card title=TITLE><Awaited answer=tasks what="Loading the tasks…" /></Card> };
    view! {
        <Found value=holders fallback=awaited let:holders>
            <Treemap holders grouping knows_tasks keys up />
            <When holds=holders.show(|_, holders| holders.knows_hosts())>
                <HostMap holders>
                    <When holds=wants_tasks><Awaited answer=tasks what="Loading the tasks…" /></When>
                </HostMap>
            </When>
            <When holds=move || grouping.get().names_services()>
                <DataTable label="Held by name" prefix="held" table=holders.map(|snapshot, holders| names_table(snapshot, holders)) />
            </When>
        </Found>
    }
}

#[component]
fn Treemap(
    holders: Derived<Holders>,
    grouping: Memo<Grouping>,
    knows_tasks: Memo<bool>,
    keys: Memo<TeamKeys>,
    up: Memo<Option<Destination>>,
) -> impl IntoView {
    let (router, unlit) = (use_router(), unlit(holders));
    let drawing = Drawing::of(holders, |_, holders, frame| holders.treemap(224.0, frame));
    let nothing = holders.show(|_, holders| {
        PageText::from((holders.total() == 0).then(|| format!("No {} is held here.", holders.noun())))
    });
    let controls = move || {
        let options = Grouping::ALL.map(|one| option(one.write(), one.label())).to_vec();
        let choose =
            move |id: String| router.go(Destination::here(Grouped { group: Word::read(&id) }).and(Lit::default()));
        view! {
            <Highlighted holders />
            <TeamSelect keys />
            <When holds=knows_tasks>
                <Select label="Group holders" options=options.clone() chosen=move || grouping.get().write() on_change=choose />
            </When>
        }
    };
    view! {
        <PictureCard title=TITLE drawing controls way_out=move || unlit.get().or_else(|| up.get())
            caption=holders.show(|_, holders| PageText::from(format!("Area is {} allocated.", holders.noun())))>
            <Empty text=nothing />
        </PictureCard>
    }
}

fn unlit(holders: Derived<Holders>) -> Memo<Option<Destination>> {
    holders.show(|_, holders| holders.lit_label().map(|_| Destination::here(Lit::default())))
}

#[component]
fn Highlighted(holders: Derived<Holders>) -> impl IntoView {
    let label = holders.show(|_, holders| holders.lit_label());
    let chips = move || {
        Vec::from_iter(
            label
                .get()
                .map(|label| Chip::narrowing(format!("Highlighted: {label}"), Destination::here(Lit::default()))),
        )
    };
    view! {
        <Chips chips />
        <When holds=move || label.read().is_some()>
            <Link class="action" to=holders.show(|_, holders| Destination::from(holders.lit_tasks()))>"Its tasks"</Link>
        </When>
    }
}

#[component]
fn HostMap(holders: Derived<Holders>, children: Children) -> impl IntoView {
    let (router, asked, opened) = (use_router(), use_params::<Fleet>(), use_params::<Opened>());
    let by = show(move |snapshot| {
        asked.read().by.as_deref().map_or_else(|| usual_grouping(&snapshot.cluster), Selector::parse)
    });
    let drawing = Drawing::of(holders, move |_, holders, frame| {
        host_map(holders, &by.read(), opened.read().open.as_deref(), frame)
    });
    let (unlit, closed) =
        (unlit(holders), move || opened.read().open.as_ref().map(|_| Destination::here(Opened::default())));
    let controls = move || {
        let choose = move |by| router.go(Destination::here(Fleet { by: Some(by) }).and(Opened::default()));
        let chips = move || {
            Vec::from_iter(
                opened.get().open.zip(closed()).map(|(name, to)| Chip::narrowing(format!("Only {name}"), to)),
            )
        };
        view! { <Chips chips /> <GroupSelect by on_change=choose /> }
    };
    let caption = holders.show(|snapshot, holders| {
        page_text![format!("Length is {}. ", holders.noun()), labels_note(&snapshot.cluster)]
    });
    view! {
        <PictureCard title="Where it runs" drawing caption controls way_out=move || unlit.get().or_else(closed)>{children()}</PictureCard>
    }
}
