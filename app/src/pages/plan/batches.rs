//! What the plans that drain hosts share: their tempo, the next step, and each batch with its requests.

use super::services::services_table;
use crate::components::controls::{Button, TextField};
use crate::components::copy::Listing;
use crate::components::flow::{Each, When, part};
use crate::components::layout::{Card, Disclosure, Notice};
use crate::components::picture::{Drawing, PictureCard};
use crate::components::prose::{Footnote, Paragraph};
use crate::components::table::DataTable;
use crate::data::{Derived, show, use_answer};
use crate::host;
use crate::router::{use_params, use_router};
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageText, badge, prose};
use logic::picture;
use logic::table::{Cell, Table};
use model::cluster::Cluster;
use model::plan::{Batch, BatchState, Blocked, Tempo, next_step};
use model::snapshot::Snapshot;
use model::text;
use model::words::{Text, count, plural};
use queries::routing::Destination;
use queries::routing::params::Batching;
use queries::tab::server::ListRecovering;

/// The later ones change as the work moves, and are in the table and the runbook.
const MOST_CARDS: usize = 20;

/// The batches of a plan.
pub struct Draining {
    pub batches: Vec<Batch>,
    /// They are reactivated afterwards.
    pub come_back: bool,
    pub runbook: Option<String>,
}

#[derive(Clone, PartialEq)]
struct Step {
    /// The id of its first host.
    key: String,
    title: String,
    hosts: PageText,
    drain: String,
    reactivate: String,
    is_drained: bool,
}

/// With what is wrong in each of its two fields, which then counts as empty.
pub fn tempo(Batching { max_down, max_batch }: &Batching) -> (Tempo, [Option<String>; 2]) {
    let down = Some(max_down.trim())
        .filter(|text| !text.is_empty())
        .map(|text| text.parse().map_err(|_| "Give a share with its sign, as in 25%."));
    let batch = Some(max_batch.trim())
        .filter(|text| !text.is_empty())
        .map(|text| text.parse().map_err(|_| "Give a whole number above zero."));
    let tempo = Tempo {
        max_down: down.and_then(Result::ok).unwrap_or(Tempo::default().max_down),
        max_batch: batch.and_then(Result::ok),
    };
    (tempo, [down.and_then(Result::err), batch.and_then(Result::err)].map(|fault| fault.map(str::to_owned)))
}

#[component]
pub fn TempoFields() -> impl IntoView {
    let (router, asked) = (use_router(), use_params::<Batching>());
    view! {
        <label class="labelled">
            "Most of a service to stop at once"
            <TextField label="Most of a service to stop at once" placeholder="25%" value=part(asked, |asked| asked.max_down.clone())
                error=part(asked, |asked| tempo(asked).1[0].clone())
                on_input=move |max_down| router.amend(Destination::here(Batching { max_down, ..asked.get_untracked() })) />
        </label>
        <label class="labelled">
            "Most hosts in a batch"
            <TextField label="Most hosts in a batch" placeholder="any number" value=part(asked, |asked| asked.max_batch.clone())
                error=part(asked, |asked| tempo(asked).1[1].clone())
                on_input=move |max_batch| router.amend(Destination::here(Batching { max_batch, ..asked.get_untracked() })) />
        </label>
    }
}

/// Whether hosts are safe to touch, and whether the next batch may start.
#[component]
pub fn NextStep(plan: Derived<Draining>) -> impl IntoView {
    let now = show(|snapshot| snapshot.now());
    let recovering = use_answer(move || Some(ListRecovering { now: now.get() }));
    let next = plan.show(move |snapshot, plan| {
        prose(
            snapshot,
            next_step(
                &snapshot.cluster,
                &plan.batches,
                recovering.latest().as_deref().map(Vec::as_slice),
                plan.come_back,
            ),
        )
    });
    view! { <Notice tone=Tone::Info lead="Now:" text=next /> }
}

#[component]
pub fn Batches(plan: Derived<Draining>) -> impl IntoView {
    let drawing = Drawing::of(plan, |snapshot, plan, frame| picture::batches(snapshot, &plan.batches, frame));
    let save = move || {
        plan.peek(|_, plan| {
            plan.runbook.iter().for_each(|script| host::download("offerscope-runbook.sh", script.as_bytes()))
        })
    };
    let rest = plan.show(|_, plan| {
        let more = plan.batches.len().saturating_sub(MOST_CARDS);
        PageText::from((more > 0).then(|| format!("The table and the runbook have {} more.", count(more))))
    });
    let rows = |snapshot: &Snapshot, plan: &Draining| {
        let numbered = plan
            .batches
            .iter()
            .zip(1..)
            .flat_map(|(batch, number)| batch.services.iter().map(move |one| (Some(number), one.clone())));
        services_table(snapshot, numbered.collect())
    };
    view! {
        <When holds=plan.show(|_, plan| plan.batches.iter().any(|batch| batch.services.iter().any(|one| !one.is_job)))>
            <PictureCard title="Instances that run through each batch" drawing />
        </When>
        <When holds=plan.show(|_, plan| plan.runbook.is_some())>
            <Card title="Runbook">
                <p>"A shell script can do all of this. It waits until hosts are drained and services are whole, and stops at the first failure. It holds no credential, and its first lines say how to run it."</p>
                <Button class="button w-fit" on_click=save>"Save the runbook"</Button>
            </Card>
        </When>
        <Each items=plan.show(|snapshot, plan| steps(snapshot, plan)) key=|step| step.key.clone() let:step><StepCard step /></Each>
        <Footnote text=rest />
        <DataTable label="What each batch stops" prefix="services-" stacks=true only_with_rows=true table=plan.map(move |snapshot, plan| rows(snapshot, plan)) />
    }
}

#[component]
fn StepCard(step: Memo<Step>) -> impl IntoView {
    let reactivation = move || view! { <Listing label="Copy" text=part(step, |step| step.reactivate.clone())>"Reactivate them once they are ready again."</Listing> };
    view! {
        <Card title=part(step, |step| step.title.clone())>
            <Paragraph text=part(step, |step| step.hosts.clone()) />
            <When holds=part(step, |step| !step.drain.is_empty())>
                <Disclosure summary="Show the requests">
                    <Listing label="Copy" text=part(step, |step| step.drain.clone())>"Drain them. offerscope never sends these."</Listing>
                    <When holds=part(step, |step| !step.reactivate.is_empty())>{reactivation}</When>
                </Disclosure>
            </When>
            <When holds=part(step, |step| step.is_drained && !step.reactivate.is_empty())>{reactivation}</When>
        </Card>
    }
}

fn steps(snapshot: &Snapshot, plan: &Draining) -> Vec<Step> {
    let cluster: &Cluster = &snapshot.cluster;
    let step = |(batch, number): (&Batch, usize)| {
        let hosts = Text::list(batch.agents.clone());
        let (tone, said) = match batch.state {
            BatchState::Waiting if batch.tasks == 0 => (Tone::Plain, text!["No task runs on ", hosts, "."]),
            BatchState::Waiting => {
                (Tone::Plain, text!["The drain of ", hosts, " will move ", plural(batch.tasks, "task"), "."])
            }
            BatchState::Draining => {
                (Tone::Warn, text!["Mesos is draining ", hosts, ", with ", plural(batch.tasks, "task"), " left."])
            }
            BatchState::Drained => (Tone::Good, text!["Nothing runs on ", hosts, " any more."]),
        };
        Step {
            key: batch.agents.first().map_or("", |&agent| cluster.mesos_id(agent)).to_owned(),
            title: format!("Batch {number}"),
            hosts: page_text![badge(tone, batch.state.name()), " ", prose(snapshot, said)],
            drain: batch.drain(cluster).join("\n"),
            reactivate: if plan.come_back { batch.reactivate(cluster).join("\n") } else { String::new() },
            is_drained: batch.state == BatchState::Drained,
        }
    };
    plan.batches.iter().zip(1..).take(MOST_CARDS).map(step).collect()
}

pub fn blocked_table(snapshot: &Snapshot, blocked: Vec<Blocked>) -> Table {
    Table::of(snapshot, blocked, |snapshot, one: &Blocked| snapshot.cluster.mesos_id(one.agent).to_owned())
        .name("agent", "Agent", 10, |snapshot, one| Cell::agent(snapshot, Some(one.agent)))
        .text("why", "Why", 40, |snapshot, one| Cell::prose(snapshot, one.why.clone()))
        .hosts(|_, one| vec![one.agent])
        .build()
}
