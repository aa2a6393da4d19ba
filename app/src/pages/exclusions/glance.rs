//! Every framework role at once, or all of them against one agent.

use super::grid::GridCard;
use crate::components::bars::Legend;
use crate::components::cluster_tables::{CandidatesTable, REACH_PAINTS, candidates_table, reach_table};
use crate::components::coverage::AssumedParts;
use crate::components::flow::Found;
use crate::components::flow::When;
use crate::components::layout::{Answer, Heading, Notice};
use crate::components::links::{Chip, Chips};
use crate::components::table::DataTable;
use crate::data::{Derived, show};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::{PageText, prose};
use model::cluster::{AgentId, RoleId};
use model::headlines::{reach_within, who_goes_without};
use model::rollups::Reach;
use model::search::find_agent;
use model::snapshot::Snapshot;
use model::text;
use model::words::{count, plural};
use queries::routing::Destination;
use queries::routing::params::{Compared, Starved};

pub const NO_CONSTRAINTS: &str = "This master has no offer constraints: they came with Mesos 1.11.";

#[component]
pub fn Glance(role: Derived<Option<RoleId>>) -> impl IntoView {
    let compared = use_params::<Compared>();
    let with_agent = role.filter_map(move |snapshot, role| {
        Some((find_agent(&snapshot.cluster, compared.read().agent.as_ref()?).ok()?, **role))
    });
    view! {
        <Found value=with_agent fallback=move || view! { <Everyone role /> } let:chosen><AgainstAgent chosen /></Found>
    }
}

#[component]
fn AgainstAgent(chosen: Derived<(AgentId, Option<RoleId>)>) -> impl IntoView {
    let answer = chosen.show(|snapshot, chosen| {
        let (agent, _) = **chosen;
        let title = prose(snapshot, text!["Who can be offered ", agent, ", and why not the rest"]);
        Answer::new(title, "Each framework is judged in each of its roles.")
    });
    let table = chosen.map(|snapshot, chosen| {
        let (agent, role) = **chosen;
        candidates_table(snapshot, agent, role)
    });
    view! { <Heading answer /> <AssumedParts /> <CandidatesTable table /> }
}

#[component]
fn Everyone(role: Derived<Option<RoleId>>) -> impl IntoView {
    let only = use_params::<Starved>();
    let table = role.map(move |snapshot, role| {
        let Starved { starved } = only.get();
        reach_table(snapshot, &|one| is_within(snapshot, one, **role) && (one.is_starved() || !starved))
    });
    let rows = role.map(move |snapshot, role| {
        reach_within(snapshot, **role).filter(|one| one.is_starved() || !only.read().starved).cloned().collect_vec()
    });
    let chips = move || {
        Vec::from_iter(only.read().starved.then(|| Chip::narrowing("No offers", Destination::here(Starved::default()))))
    };
    let too_old = show(|snapshot| {
        PageText::from((snapshot.cluster.policy.has_constraints == Some(false)).then_some(NO_CONSTRAINTS))
    });
    view! {
        <Heading answer=role.show(|snapshot, role| answer(snapshot, **role)) />
        <AssumedParts />
        <Notice tone=Tone::Plain text=too_old />
        <When holds=rows.show(|snapshot, rows| !rows.is_empty() && !snapshot.cluster.agents.is_empty())><GridCard rows /></When>
        <DataTable label="Frameworks and roles" table controls=move || view! { <Chips chips /> }>
            <Legend paints=REACH_PAINTS.to_vec() />
        </DataTable>
    }
}

fn is_within(snapshot: &Snapshot, reach: &Reach, role: Option<RoleId>) -> bool {
    role.is_none_or(|role| snapshot.cluster.is_within(reach.role, role))
}

fn answer(snapshot: &Snapshot, role: Option<RoleId>) -> Answer {
    let (all, title) = (reach_within(snapshot, role).collect_vec(), who_goes_without(snapshot, role));
    let asking = all.iter().filter(|one| one.asking).count();
    let scope = role.map(|role| text![" within ", role]).unwrap_or_default();
    let share = format!("{} of {}", count(asking), plural(all.len(), "framework role"));
    let below = text![share, scope, " ask for offers. Choose one to see every reason for every agent."];
    Answer::new(prose(snapshot, title), prose(snapshot, below))
}
