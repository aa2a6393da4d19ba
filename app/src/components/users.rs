//! The frameworks, services or teams that hold the most.

use super::bars::{BarRow, BarRows};
use super::flow::When;
use super::layout::{Awaited, Card};
use super::links::{Chip, Link, Tabs};
use super::prose::Footnote;
use super::teams::TeamSelect;
use crate::data::{show, use_answer};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::{Bar, Paint};
use logic::page_text::{PageText, link, muted, prose};
use logic::picture::usual_holders;
use model::cluster::{Milli, NameId, Part};
use model::rollups::{Split, User, largest_users};
use model::services::{Share, TeamKeys, TeamName};
use model::snapshot::Snapshot;
use model::words::{percent, plural};
use queries::links;
use queries::routing::params::{Team, Users};
use queries::routing::{Destination, Page, UserKind};
use queries::tab::server::ListShares;

const MOST_USERS: usize = 6;

#[component]
pub fn LargestUsers(
    /// Unless the reader chooses otherwise, and where the tasks have a label for them.
    #[prop(optional)]
    prefers_teams: bool,
) -> impl IntoView {
    let (asked, team) = (use_params::<Users>(), use_params::<Team>());
    let knows_tasks = show(|snapshot| snapshot.cluster.knows(Part::Tasks));
    // With few frameworks their names say little. This is chosen once, so that the card holds still.
    let are_few = show(|snapshot| usual_holders(&snapshot.cluster, false).names_services()).get_untracked();
    let is_asked = move || asked.read().users.map_or(are_few || prefers_teams, |kind| kind != UserKind::Framework);
    let shares = use_answer(move || {
        (knows_tasks.get() && is_asked()).then(|| ListShares { team: team.get().team, most: Some(MOST_USERS) })
    });
    let keys = Memo::new(move |_| shares.latest().map(|shares| shares.keys.clone()).unwrap_or_default());
    let kind = Memo::new(move |_| match asked.read().users {
        _ if !knows_tasks.get() => UserKind::Framework,
        Some(kind) => kind,
        None if prefers_teams && keys.read().chosen.is_some() => UserKind::Team,
        None if are_few => UserKind::Service,
        None => UserKind::Framework,
    });
    let listed = show(move |snapshot| {
        let shares = shares.latest().unwrap_or_default();
        let rows = |(all, number): &(Vec<Share>, usize)| {
            (all.iter().map(|one| share_row(snapshot, &shares.keys, one)).collect(), *number)
        };
        match kind.get() {
            UserKind::Framework => framework_rows(snapshot),
            UserKind::Service => rows(&shares.services),
            UserKind::Team => rows(&shares.teams),
        }
    });
    let note = move || {
        let noun = kind.get().noun();
        let bars = format!("Each bar shows the resource of which a {noun} holds the largest share of the cluster.");
        PageText::from(match listed.read().1 {
            0 if shares.is_awaited() => String::new(),
            0 if kind.get() == UserKind::Team && keys.read().chosen.is_none() => {
                "No task has a label named team.".to_owned()
            }
            0 => format!("No {noun} holds anything."),
            1..=MOST_USERS => bars,
            all => format!("These are the largest of {} that hold something. {bars}", plural(all, noun)),
        })
    };
    let tabs = move || {
        let tab = |one: UserKind| {
            Chip::new(one.noun(), one.title(), Destination::here(Users { users: Some(one) }), one == kind.get())
        };
        UserKind::ALL.into_iter().filter(|_| knows_tasks.get()).map(tab).collect_vec()
    };
    let tools = move || {
        view! {
            <span class="contents print:hidden">
                <When holds=move || kind.get() == UserKind::Team><TeamSelect keys /></When>
                <Tabs label="Kind of user" tabs />
                <Link class="action" to=Destination::from(Page::Allocations)>"All allocations"</Link>
            </span>
        }
    };
    view! {
        <When holds=show(|snapshot| snapshot.cluster.live_frameworks().any(|(_, one)| !one.holdings.is_empty()))>
            <Card title="Largest users" aside=tools>
                <When holds=move || kind.get() != UserKind::Framework && shares.latest().is_none()>
                    <Awaited answer=shares what="Loading the tasks…" />
                </When>
                <BarRows rows=move || listed.get().0 />
                <Footnote text=note />
            </Card>
        </When>
    }
}

fn framework_rows(snapshot: &Snapshot) -> (Vec<BarRow>, usize) {
    let (cluster, capacity) = (&snapshot.cluster, &snapshot.report.capacity.firm);
    let users = largest_users(cluster, capacity);
    let rows = users.iter().take(MOST_USERS).map(|User { framework, allocated, dominant }| {
        let amounts = (*dominant, allocated.get(*dominant), capacity.get(dominant).map_or(0, Split::total));
        row(snapshot, cluster.frameworks[*framework].id.clone(), prose(snapshot, *framework), amounts)
    });
    (rows.collect(), users.len())
}

fn share_row(snapshot: &Snapshot, keys: &TeamKeys, share: &Share) -> BarRow {
    let name = match (&share.service, &share.team, &keys.chosen) {
        (Some((name, framework)), ..) => link(links::service(name, Some(&framework.key)), name),
        (None, TeamName::Named(team), Some(key)) => {
            link(links::filtered(Page::Services, format!("{key}:{team}")), team)
        }
        (None, other, _) => muted(keys.say(other)),
    };
    row(snapshot, format!("{:?} {:?}", share.service, share.team), name, (share.resource, share.held, share.total))
}

fn row(snapshot: &Snapshot, key: String, name: PageText, (resource, held, total): (NameId, Milli, Milli)) -> BarRow {
    let figures = format!("{} · {}", snapshot.cluster.say(resource, held), percent(held, total)).into();
    BarRow { key, name, bar: Bar::new([(Paint::Allocated, held)], total), figures }
}
