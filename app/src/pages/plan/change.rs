//! What new quota, lost hosts and added ones would do to every framework.

use super::draft::Draft;
use super::form::{AdditionFields, HostsField, QuotaFields};
use super::losses::Losses;
use super::services::services_table;
use crate::components::cluster_tables::effects_table;
use crate::components::controls::Button;
use crate::components::copy::Listing;
use crate::components::coverage::{UnknownParts, visible};
use crate::components::flow::{Found, When};
use crate::components::layout::Awaited;
use crate::components::layout::{Answer, Card, Heading, Notice};
use crate::components::prose::{Bullets, Empty, Footnote};
use crate::components::table::DataTable;
use crate::data::use_answer;
use crate::data::{Derived, show};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageText, badge, prose, recalled};
use model::cluster::{PORTS, Part};
use model::plan::FindingChange;
use model::plan::Outage;
use model::snapshot::Snapshot;
use model::text;
use model::words::Text;
use queries::tab::worker::{ForeseeFindings, Trial, TryPlan};

const INVITATION: &str = "Change a role's quota, lose hosts or add some, in any mix. Nothing is sent to the cluster.";
const METHOD: &str = "An agent is useful if its offer would hold the CPU and memory that the framework's tasks need. In reach is what those \
    offers hold together, as far as quota allows. Each framework is judged alone, as if it were asking for offers.";
/// Above this, working out the findings holds the page up, and so waits to be asked for.
const MOST_AGENTS_UNASKED: usize = 2000;

#[component]
pub fn Change(draft: Derived<Draft>) -> impl IntoView {
    let trial = use_answer(draft.query(|_, draft| Some(TryPlan(draft.plan.clone())).filter(|plan| !plan.0.is_empty())));
    let is_blank = draft.show(|_, draft| draft.plan.is_empty());
    let unanswered =
        move || view! { <Heading answer=move || Answer::new("Plan a change", is_blank.get().then_some(INVITATION)) /> };
    let waiting =
        move || view! { <When holds=move || !is_blank.get()><Awaited answer=trial what="Trying the plan…" /></When> };
    view! {
        <Found value=trial fallback=unanswered let:trial><Heading answer=trial.show(|snapshot, trial| answer(snapshot, trial)) /></Found>
        <UnknownParts parts=&[Part::Subscriptions, Part::Tasks] />
        <div class="card grid grid-cols-1 gap-3 p-4.5">
            <QuotaFields draft /> <HostsField draft title="Hosts to lose" /> <AdditionFields draft />
        </div>
        <Found value=trial fallback=waiting let:trial><Results trial /></Found>
    }
}

#[component]
fn Results(trial: Derived<Trial>) -> impl IntoView {
    let warnings = trial.show(|snapshot, one| {
        let cautions = one.outage.iter().flat_map(Outage::cautions);
        cautions.chain(one.forecast.warnings.clone()).map(|warning| prose(snapshot, warning)).collect_vec()
    });
    let requests = trial.show(|_, trial| trial.forecast.requests.join("\n"));
    let none = trial.show(|_, one| {
        PageText::from(one.plan.add.map(|_| "New hosts take no request. They register when their agents start."))
    });
    view! {
    <DataTable label="Effect on each service" prefix="services-" stacks=true only_with_rows=true
            table=trial.map(|snapshot, trial| services_table(snapshot, trial.outage.iter().flat_map(|outage| &outage.services).map(|one| (None, one.clone())).collect())) />
        <DataTable label="Effect on every framework" prefix="effects-" stacks=true
                table=trial.map(|snapshot, trial| effects_table(snapshot, trial.forecast.effects.clone()))>
                <Footnote text=PageText::from(METHOD) />
            </DataTable>
            <FindingChanges trial />
            <When holds=trial.show(|_, trial| trial.outage.is_some() && !trial.plan.lose.is_empty())><Losses trial /></When>
            <Card title="Before you carry it out">
                <Notice tone=Tone::Bad lead="Take care." text=trial.show(|_, trial| PageText::from(
                    (!trial.plan.lose.is_empty() && !trial.forecast.requests.is_empty()).then_some("These requests remove agents for good.")
                )) />
                <Bullets lines=warnings />
                <When holds=move || !requests.read().is_empty() fallback=move || view! { <Empty text=none /> }>
                    <Listing label="Copy" text=requests>"offerscope never sends these. Add your own credentials with curl's -u."</Listing>
                </When>
            </Card>
        }
}

#[component]
fn FindingChanges(trial: Derived<Trial>) -> impl IntoView {
    let (is_small, is_asked) =
        (show(|snapshot| snapshot.cluster.agents.len() <= MOST_AGENTS_UNASKED), RwSignal::new(false));

    let changes = use_answer(trial.query(move |_, trial| {
        let is_wanted = is_small.get() || is_asked.get();
        // The next plan or read must be asked about again.
        is_asked.update_untracked(|is_asked| *is_asked = false);
        is_wanted.then(|| ForeseeFindings(trial.plan.clone()))
    }));
    let ask = move || {
        view! {
            <Notice tone=Tone::Warn text=move || changes.refusal() />
            <When holds=move || !is_small.get()><Button class="button w-fit" on_click=move || is_asked.set(true)>"Work them out"</Button></When>
        }
    };
    view! {
        <Card title="Findings that would appear or clear">
            <Found value=changes fallback=ask let:changes>
                <Bullets lines=changes.show(|_, changes| changes.iter().map(finding_change).collect_vec()) />
                <Empty text=changes.show(|_, changes| PageText::from(changes.is_empty().then_some("None about offers, quota or reservations would."))) />
            </Found>
        </Card>
    }
}

fn finding_change(change: &FindingChange) -> PageText {
    let mark = if change.appears { badge(Tone::Bad, "+") } else { badge(Tone::Good, "−") };
    page_text![mark, " ", recalled(&change.message)]
}

fn answer(snapshot: &Snapshot, Trial { plan, forecast, outage }: &Trial) -> Answer {
    let cluster = &snapshot.cluster;
    let quota = forecast.quota_change.as_ref().map(|change| format!("{change} ")).unwrap_or_default();
    let (title, second) = forecast.headlines(plan, outage.as_ref());
    let Some(outage) = outage.as_ref().filter(|_| !plan.lose.is_empty()) else {
        let second = second.map(|second| text![second, ". "]).unwrap_or_default();
        return Answer::new(
            prose(snapshot, title),
            prose(snapshot, text![second, quota, "This is a plan. Nothing is sent to the cluster."]),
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

    let below = text![
        second.unwrap_or_default(),
        ". ",
        quota,
        "Gone with ",
        Text::list(plan.lose.iter()),
        ": ",
        capacity,
        ". ",
        reserved
    ];
    Answer::new(prose(snapshot, title), prose(snapshot, below))
}
