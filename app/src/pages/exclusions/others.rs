//! What an edit of quota would do to the other frameworks.

use super::subject::Subject;
use crate::components::cluster_tables::effects_table;
use crate::components::flow::Found;
use crate::components::layout::Notice;
use crate::components::links::Link;
use crate::components::table::DataTable;
use crate::data::Derived;
use crate::data::use_answer;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::prose;
use model::plan::{Effect, Forecast, Plan};
use model::snapshot::Snapshot;
use model::text;
use queries::routing::params::PlannedQuota;
use queries::routing::{Destination, Page};
use queries::tab::worker::TryPlan;

#[component]
pub fn HarmToOthers(subject: Derived<Subject>) -> impl IntoView {
    let trial = use_answer(subject.query(|Snapshot { cluster, .. }, subject| {
        let changed =
            subject.shown.request().quota.clone().filter(|(role, quota)| cluster.roles[*role].quota != *quota);
        changed.map(|(role, quota)| {
            TryPlan(Plan { quota: Some((cluster.roles[role].name.clone(), quota)), ..Plan::default() })
        })
    }));
    let harm =
        move || trial.get().filter(|trial| trial.holds(|trial| trial.forecast.effects.iter().any(Effect::loses)));
    let plan = subject.show(|_, subject| {
        let typed = subject.edit.quota.clone().unwrap_or_default();
        Destination::from(Page::Plan.with(PlannedQuota::of(typed)))
    });
    let losers = |forecast: &Forecast| forecast.effects.iter().filter(|effect| effect.loses()).cloned().collect();
    view! {
        <Notice tone=Tone::Warn lead="What this quota does to others is unknown." text=move || trial.refusal() />
        <Found value=harm let:harm>
            <Notice tone=Tone::Warn lead="This quota has a cost." text=harm.show(|snapshot, harm| prose(snapshot, text![harm.forecast.headline(), "."]))>
                <Link class="button" to=plan>"Open it as a plan"</Link>
            </Notice>
            <DataTable label="Who would have less" prefix="effects-" stacks=true table=harm.map(move |snapshot, harm| effects_table(snapshot, losers(&harm.forecast))) />
        </Found>
    }
}
