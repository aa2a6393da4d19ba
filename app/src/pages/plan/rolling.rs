//! Maintenance of some hosts, in batches. The page follows it as it goes.

use super::batches::{Batches, Draining, NextStep, TempoFields, blocked_table, tempo};
use super::draft::Draft;
use super::form::HostsField;
use crate::components::controls::TextField;
use crate::components::flow::{Found, When, part};
use crate::components::layout::{Answer, Awaited, Heading};
use crate::components::prose::Bullets;
use crate::components::table::DataTable;
use crate::data::{Derived, show, use_answer};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::prose;
use model::cluster::AgentState;
use model::plan::Roll;
use model::search::{agent_key, choose_agents};
use queries::routing::Destination;
use queries::routing::params::{Batching, Finished};
use queries::tab::worker::PlanRolling;

const INVITATION: &str = "Name the hosts. They are put in as few batches as we can find, so that each batch's work has room on \
    the rest, and no batch stops too much of a service.";

#[component]
pub fn RollingMaintenance(draft: Derived<Draft>) -> impl IntoView {
    let (router, batching, finished) = (use_router(), use_params::<Batching>(), use_params::<Finished>());
    let plan = use_answer(draft.query(move |snapshot, draft| {
        let (done, _) = choose_agents(snapshot, &finished.read().done);
        Some(PlanRolling(Roll { hosts: draft.plan.lose.clone(), done, tempo: tempo(&batching.read()).0 }))
            .filter(|plan| !plan.0.hosts.is_empty())
    }));
    // A host that has been reactivated looks as it did before, so the address must remember it.
    let drained = draft.show(|snapshot, draft| {
        let drained =
            draft.plan.lose.iter().filter(|&agent| snapshot.cluster.agents[agent].state == AgentState::Drained);
        drained.map(|agent| agent_key(&snapshot.cluster, agent).to_owned()).collect_vec()
    });
    Effect::new(move || {
        let Finished { done } = finished.get_untracked();
        let known: std::collections::HashSet<&str> = done.split([',', ' ']).collect();
        let new = drained.read().iter().filter(|host| !known.contains(host.as_str())).join(",");
        if !new.is_empty() {
            router.amend(Destination::here(Finished {
                done: [&done, &new].into_iter().filter(|hosts| !hosts.is_empty()).join(","),
            }));
        }
    });
    let question = || view! { <Heading answer=Answer::new("Plan rolling maintenance", INVITATION) /> };
    let waiting = move || view! { <When holds=draft.show(|_, draft| !draft.plan.lose.is_empty())><Awaited answer=plan what="Finding the batches…" /></When> };
    view! {
        <Found value=plan fallback=question let:plan>
            <Heading answer=plan.show(|_, plan| Answer::new(plan.headline(), "This is a plan. Nothing is sent to the cluster.")) />
        </Found>
        <div class="card grid grid-cols-1 gap-3 p-4.5">
            <HostsField draft title="Hosts to maintain" />
            <div class="grid gap-3 sm:grid-cols-[1fr_1fr_2fr]">
                <TempoFields />
                <label class="labelled">
                    "Hosts that are done"
                    <TextField label="Hosts that are done" placeholder="Filled in as this page sees them drained" value=part(finished, |finished| finished.done.clone())
                        error=show(move |snapshot| Some(choose_agents(snapshot, &finished.read().done).1.join(" ")).filter(|faults| !faults.is_empty()))
                        on_input=move |done| router.amend(Destination::here(Finished { done })) />
                </label>
            </div>
        </div>
        <Found value=plan fallback=waiting children=move |plan| {
            let draining = plan.map(|_, plan| Draining { batches: plan.batches.clone(), come_back: true, runbook: plan.runbook.clone() });
            view! {
                <When holds=plan.show(|_, plan| !plan.batches.is_empty() || !plan.done.is_empty())><NextStep plan=draining /></When>
                <Bullets lines=plan.show(|snapshot, plan| plan.warnings.iter().map(|one| prose(snapshot, one.clone())).collect_vec()) />
                <DataTable stacks=true label="Hosts that cannot be drained" table=plan.map(|snapshot, plan| blocked_table(snapshot, plan.blocked.clone())) only_with_rows=true />
                <Batches plan=draining />
            }
        } />
    }
}
