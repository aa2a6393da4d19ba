//! The hosts that can be switched off.

use super::batches::{Batches, Draining, NextStep, TempoFields, blocked_table, tempo};
use super::draft::Draft;
use super::form::HostsField;
use crate::components::controls::{Select, TextField, group_options, option};
use crate::components::copy::{CopyButton, Listing};
use crate::components::flow::{Found, When, part};
use crate::components::layout::{Answer, Awaited, Card, Disclosure, Heading};
use crate::components::picture::{Drawing, PictureCard};
use crate::components::prose::{Bullets, Paragraph};
use crate::components::table::DataTable;
use crate::data::{Derived, show, use_answer};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::{PageText, prose};
use logic::picture;
use model::cluster::Selector;
use model::plan::{BatchState, Percent, Shrink, Shrinking};
use model::text;
use model::words::Text;
use queries::routing::Destination;
use queries::routing::params::{Batching, Margins, Outage};
use queries::tab::worker::PlanShrinking;

const INVITATION: &str = "A host can go if its work is sure to start on the rest, in any order of offers.";

/// `None` if what is typed is no share.
fn headroom(margins: &Margins) -> Option<Percent> {
    Some(margins.headroom.trim())
        .filter(|text| !text.is_empty())
        .map_or(Some(Shrink::default().headroom), |text| text.parse().ok())
}

#[component]
pub fn SwitchOff(draft: Derived<Draft>) -> impl IntoView {
    let (router, batching, margins, hosts) =
        (use_router(), use_params::<Batching>(), use_params::<Margins>(), use_params::<Outage>());
    let plan = use_answer(draft.query(move |_, draft| {
        let is_narrowed = hosts.with(|hosts| !hosts.hosts.trim().is_empty() || hosts.matching.is_some());
        Some(PlanShrinking(Shrink {
            among: is_narrowed.then(|| draft.plan.lose.clone()),
            survive: margins.read().survive.as_deref().map(Selector::parse),
            headroom: headroom(&margins.read()).unwrap_or(Shrink::default().headroom),
            tempo: tempo(&batching.read()).0,
        }))
    }));
    let groups =
        show(|snapshot| [option("", "not needed")].into_iter().chain(group_options(&snapshot.cluster)).collect_vec());
    let question = || view! { <Heading answer=Answer::new("Which hosts can be switched off?", INVITATION) /> };
    view! {
        <Found value=plan fallback=question let:plan>
            <Heading answer=plan.show(|snapshot, plan| Answer::new(plan.headline(), prose(snapshot, plan.detail()))) />
        </Found>
        <div class="card grid grid-cols-1 gap-3 p-4.5">
            <HostsField draft title="Hosts that may go, if not all" />
            <div class="grid gap-3 sm:grid-cols-4">
                <label class="labelled">
                    "Headroom"
                    <TextField label="Headroom" placeholder="20%" value=part(margins, |margins| margins.headroom.clone())
                        error=part(margins, |margins| headroom(margins).is_none().then(|| "Give a share with its sign, as in 20%.".to_owned()))
                        on_input=move |headroom| router.amend(Destination::here(Margins { headroom, ..margins.get_untracked() })) />
                </label>
                <label class="labelled">
                    "Survive the loss of one group"
                    <Select label="Survive the loss of one group" options=groups chosen=part(margins, |margins| margins.survive.clone().unwrap_or_default())
                        on_change=move |by| router.go(Destination::here(Margins { survive: Some(by), ..margins.get_untracked() })) />
                </label>
                <TempoFields />
            </div>
        </div>
        <Found value=plan fallback=move || view! { <Awaited answer=plan what="Finding the hosts that can go…" /> } let:plan><Results plan /></Found>
    }
}

#[component]
fn Results(plan: Derived<Shrinking>) -> impl IntoView {
    let draining =
        plan.map(|_, plan| Draining { batches: plan.batches.clone(), come_back: false, runbook: plan.runbook.clone() });
    let drawing = Drawing::of(plan, |snapshot, plan, frame| picture::shrinking(snapshot, plan, frame));
    let hostnames = move || {
        plan.peek(|snapshot, plan| plan.remove.iter().map(|&agent| snapshot.cluster.hostname(agent)).join("\n"))
    };
    let deactivate = plan.show(|snapshot, plan| plan.deactivate(&snapshot.cluster).join("\n"));
    view! {
        <When holds=plan.show(|_, plan| plan.batches.first().is_some_and(|batch| batch.state != BatchState::Waiting))><NextStep plan=draining /></When>
        <PictureCard title="The fleet before and after" drawing caption=PageText::from("Where the work lands is one order of offers among many.") />
        <When holds=plan.show(|_, plan| !plan.remove.is_empty())>
            <Card title="Hosts to switch off">
                <Paragraph text=plan.show(|snapshot, plan| prose(snapshot, text![Text::list(plan.remove.clone()), " can go. This is a plan, and nothing is sent to the cluster."])) />
                <div><CopyButton label="Copy their names" text=hostnames /></div>
                <Bullets lines=plan.show(|snapshot, plan| plan.warnings.iter().map(|one| prose(snapshot, one.clone())).collect_vec()) />
                <When holds=move || !deactivate.read().is_empty()>
                    <Disclosure summary="Show the requests that deactivate them">
                        <Listing label="Copy" text=deactivate>"These come before the first batch. offerscope never sends them."</Listing>
                    </Disclosure>
                </When>
            </Card>
        </When>
        <DataTable stacks=true label="Why hosts stay" table=plan.map(|snapshot, plan| blocked_table(snapshot, plan.fixed.clone())) only_with_rows=true />
        <Batches plan=draining />
    }
}
