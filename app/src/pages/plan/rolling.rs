//! Maintenance of some hosts, in batches.

use super::draft::Draft;
use super::form::HostsField;
use crate::components::copy::Listing;
use crate::components::flow::{Each, Found, When, part};
use crate::components::layout::Notice;
use crate::components::layout::{Answer, Card, Disclosure, Heading};
use crate::components::prose::{Bullets, Paragraph};
use crate::components::table::DataTable;
use crate::data::Derived;
use crate::data::use_answer;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::{PageText, prose};
use logic::table::{Cell, Table};
use model::plan::{Batch, Blocked, Rolling};
use model::snapshot::Snapshot;
use model::text;
use model::words::{Text, plural};
use queries::tab::worker::PlanRolling;

const INVITATION: &str = "Name the hosts. They are put in as few batches as we can find, so that Mesos has room for each \
    batch's work on the rest, and no batch stops more than a quarter of the tasks of one name.";

#[derive(Clone, PartialEq)]
struct Step {
    title: String,
    hosts: PageText,
    drain: String,
    reactivate: String,
}

#[component]
pub fn RollingMaintenance(draft: Derived<Draft>) -> impl IntoView {
    let plan = use_answer(
        draft.query(|_, draft| Some(PlanRolling(draft.plan.lose.clone())).filter(|hosts| !hosts.0.is_empty())),
    );
    let question = || view! { <Heading answer=Answer::new("Plan rolling maintenance", INVITATION) /> };
    view! {
        <Found value=plan fallback=question let:plan>
            <Heading answer=plan.show(|_, plan| Answer::new(plan.headline(), "This is a plan. Nothing is sent to the cluster.")) />
        </Found>
        <div class="card grid grid-cols-1 gap-3 p-4.5"><HostsField draft title="Hosts to maintain" /></div>
        <Notice tone=Tone::Warn text=move || plan.refusal() />
        <Found value=plan let:plan>
            <Bullets lines=plan.show(|snapshot, plan| plan.warnings.iter().map(|one| prose(snapshot, one.clone())).collect_vec()) />
            <DataTable stacks=true label="Hosts that cannot be drained" table=plan.map(|snapshot, plan| blocked(snapshot, plan)) only_with_rows=true />
            <Each items=plan.show(|snapshot, plan| steps(snapshot, plan)) key=|step| step.drain.clone() let:step><StepCard step /></Each>
        </Found>
    }
}

#[component]
fn StepCard(step: Memo<Step>) -> impl IntoView {
    view! {
        <Card title=part(step, |step| step.title.clone())>
            <Paragraph text=part(step, |step| step.hosts.clone()) />
            <When holds=part(step, |step| !step.drain.is_empty())>
                <Disclosure summary="Show the requests">
                    <Listing label="Copy" text=part(step, |step| step.drain.clone())>"Drain them. offerscope never sends these."</Listing>
                    <Listing label="Copy" text=part(step, |step| step.reactivate.clone())>"Reactivate them once they are ready again."</Listing>
                </Disclosure>
            </When>
        </Card>
    }
}

fn steps(snapshot: &Snapshot, plan: &Rolling) -> Vec<Step> {
    let step = |(batch, number): (&Batch, usize)| Step {
        title: format!("Batch {number}"),
        hosts: prose(
            snapshot,
            text!["Draining ", Text::list(batch.agents.clone()), " moves ", plural(batch.tasks, "task"), "."],
        ),
        drain: batch.drain.join("\n"),
        reactivate: batch.reactivate.join("\n"),
    };
    plan.batches.iter().zip(1..).map(step).collect()
}

fn blocked(snapshot: &Snapshot, plan: &Rolling) -> Table {
    Table::of(snapshot, plan.blocked.clone(), |snapshot, one: &Blocked| snapshot.cluster.mesos_id(one.agent).to_owned())
        .name("agent", "Agent", 10, |snapshot, one| Cell::agent(snapshot, Some(one.agent)))
        .text("why", "Why", 40, |snapshot, one| Cell::prose(snapshot, one.why.clone()))
        .hosts(|_, one| vec![one.agent])
        .build()
}
