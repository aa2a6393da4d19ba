//! What new quota, lost hosts and added ones would do to every framework.

use super::draft::Draft;
use super::form::{AdditionFields, HostsField, QuotaFields};
use super::losses::{Cost, Losses};
use crate::components::cluster_tables::effects_table;
use crate::components::controls::Button;
use crate::components::copy::Listing;
use crate::components::coverage::{UnknownParts, visible};
use crate::components::flow::{Found, Present, When};
use crate::components::layout::{Answer, Card, Heading, Loading, Notice};
use crate::components::prose::{Bullets, Empty, Footnote};
use crate::components::table::DataTable;
use crate::data::{Derived, show};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::sentence;
use logic::sentence::{Sentence, badge, prose, recalled};
use model::cluster::{PORTS, Part};
use model::explain::{Running, outage};
use model::pace::Job;
use model::plan::{FindingChange, Forecast, Plan, finding_changes, forecast};
use model::snapshot::Snapshot;
use model::text;
use model::words::Text;
use std::sync::Arc;

const INVITATION: &str = "Change a role's quota, lose hosts or add some, in any mix. Nothing is sent to the cluster.";
const METHOD: &str = "An agent is useful if its offer would hold both CPU and memory. In reach is what those offers hold \
    together, as far as quota allows. Each framework is judged alone, as if it were asking for offers.";
/// Above this, working out the findings holds the page up, and so waits to be asked for.
const MOST_AGENTS_UNASKED: usize = 2000;

#[derive(Clone)]
struct Outcome {
    plan: Plan,
    forecast: Arc<Forecast>,
    cost: Option<Cost>,
}

#[component]
pub fn Change(draft: Derived<Draft>) -> impl IntoView {
    let outcome = draft.gradually("Trying the plan", |snapshot, draft| {
        let (cluster, draft) = (snapshot.cluster.clone(), draft.clone());
        Job::new(async move |pace| {
            let plan = Some(draft.plan.clone()).filter(|plan| !plan.is_empty())?;
            let tasks =
                if plan.lose.is_empty() || !cluster.knows(Part::Tasks) { None } else { Some(draft.tasks.clone()?) };
            let (forecast, mut cost) = (Arc::new(forecast(&cluster, &plan, &pace.stage(0.0..0.4)).await), None);
            if let Some(tasks) = tasks {
                let running = Running::new(&cluster, &tasks);
                let outage = Arc::new(outage(&running, &forecast.after, &plan.lose, &pace.stage(0.4..1.0)).await);
                cost = Some(Cost { outage, gone: plan.lose.clone(), tasks });
            }
            Some(Outcome { plan, forecast, cost })
        })
    });
    let step = draft.show(|_, draft| match draft.tasks {
        _ if draft.plan.is_empty() => None,
        None if !draft.plan.lose.is_empty() => Some("Loading the tasks…"),
        _ => Some("Trying the plan…"),
    });
    let outcome = Memo::new(move |_| outcome.get()?.flatten());
    let question = move || view! { <Heading answer=move || Answer::new("Plan a change", step.get().is_none().then_some(INVITATION)) /> };
    let waiting =
        move || view! { <Present value=step let:step>{move || view! { <Loading what=step.get() /> }}</Present> };
    view! {
        <Found value=outcome fallback=question let:outcome><Heading answer=outcome.show(|snapshot, outcome| answer(snapshot, outcome)) /></Found>
        <UnknownParts parts=&[Part::Subscriptions, Part::Tasks] />
        <div class="card grid grid-cols-1 gap-3 p-4.5">
            <QuotaFields draft /> <HostsField draft title="Hosts to lose" /> <AdditionFields draft />
        </div>
        <Found value=outcome fallback=waiting let:outcome><Results outcome /></Found>
    }
}

#[component]
fn Results(outcome: Derived<Outcome>) -> impl IntoView {
    let warnings = outcome.show(|snapshot, one| {
        let cautions = one.cost.iter().flat_map(|cost| cost.outage.cautions());
        cautions.chain(one.forecast.warnings.clone()).map(|warning| prose(snapshot, warning)).collect_vec()
    });
    let requests = outcome.show(|_, outcome| outcome.forecast.requests.join("\n"));
    let none = outcome.show(|_, one| {
        Sentence::from(one.plan.add.map(|_| "New hosts take no request. They register when their agents start."))
    });
    view! {
    <DataTable label="Effect on every framework" prefix="effects-"
                table=outcome.map(|snapshot, outcome| effects_table(snapshot, outcome.forecast.effects.clone()))>
                <Footnote text=Sentence::from(METHOD) />
            </DataTable>
            <FindingChanges outcome />
            <Found value=outcome.filter_map(|_, outcome| outcome.cost.clone()) let:cost><Losses cost /></Found>
            <Card title="Before you carry it out">
                <Notice tone=Tone::Bad lead="Take care." text=outcome.show(|_, outcome| Sentence::from(
                    (!outcome.plan.lose.is_empty() && !outcome.forecast.requests.is_empty()).then_some("These requests remove agents for good.")
                )) />
                <Bullets lines=warnings />
                <When holds=move || !requests.read().is_empty() fallback=move || view! { <Empty text=none /> }>
                    <Listing label="Copy" text=requests>"offerscope never sends these. Add your own credentials with curl's -u."</Listing>
                </When>
            </Card>
        }
}

#[component]
fn FindingChanges(outcome: Derived<Outcome>) -> impl IntoView {
    let (is_small, is_asked) =
        (show(|snapshot| snapshot.cluster.agents.len() <= MOST_AGENTS_UNASKED), RwSignal::new(false));

    let changes = outcome.gradually("Working out the findings", move |snapshot, outcome| {
        let (cluster, forecast, is_wanted) =
            (snapshot.cluster.clone(), outcome.forecast.clone(), is_small.get() || is_asked.get());
        // The next plan or read must be asked about again.
        is_asked.update_untracked(|is_asked| *is_asked = false);
        Job::new(
            async move |pace| {
                if is_wanted { Some(finding_changes(&cluster, &forecast.after, pace).await) } else { None }
            },
        )
    });
    let ask =
        move || view! { <Button class="button w-fit" on_click=move || is_asked.set(true)>"Work them out"</Button> };
    view! {
        <Card title="Findings that would appear or clear">
            <Found value=move || changes.get()?.flatten() fallback=ask let:changes>
                <Bullets lines=changes.show(|_, changes| changes.iter().map(finding_change).collect_vec()) />
                <Empty text=changes.show(|_, changes| Sentence::from(changes.is_empty().then_some("None about offers, quota or reservations would."))) />
            </Found>
        </Card>
    }
}

fn finding_change(change: &FindingChange) -> Sentence {
    let mark = if change.appears { badge(Tone::Bad, "+") } else { badge(Tone::Good, "−") };
    sentence![mark, " ", recalled(&change.message)]
}

fn answer(snapshot: &Snapshot, Outcome { plan, forecast, cost }: &Outcome) -> Answer {
    let cluster = &snapshot.cluster;
    let quota = forecast.quota_change.as_ref().map(|change| format!("{change} ")).unwrap_or_default();
    let Some(Cost { outage, gone, .. }) = cost else {
        return Answer::new(
            prose(snapshot, forecast.headline()),
            quota + "This is a plan. Nothing is sent to the cluster.",
        );
    };
    let reserved = if !cluster.knows(Part::Reservations) {
        "Their reservations are unknown.".to_owned()
    } else if outage.reserved.is_empty() {
        format!("No reservation{} is on them.", visible(cluster))
    } else {
        format!("Of that, {} is reserved.", cluster.say_all(&outage.reserved))
    };
    let capacity = cluster.say_all(&outage.capacity.only(|name| name != PORTS));
    let (title, second) = forecast.headlines(plan, Some(outage));
    let below = text![
        second.unwrap_or_default(),
        ". ",
        quota,
        "Gone with ",
        Text::list(gone.iter()),
        ": ",
        capacity,
        ". ",
        reserved
    ];
    Answer::new(prose(snapshot, title), prose(snapshot, below))
}
