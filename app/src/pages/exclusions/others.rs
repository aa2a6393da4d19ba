//! What an edit of quota would do to the other frameworks.

use super::subject::Subject;
use crate::components::cluster_tables::effects_table;
use crate::components::flow::Found;
use crate::components::layout::Notice;
use crate::components::links::Link;
use crate::components::table::DataTable;
use crate::data::Derived;
use leptos::prelude::*;
use logic::look::Tone;
use logic::routing::params::PlannedQuota;
use logic::routing::{Destination, Page};
use logic::sentence::prose;
use model::pace::Job;
use model::plan::{Effect, Forecast, Plan, forecast};
use model::text;
use std::sync::Arc;

#[component]
pub fn HarmToOthers(subject: Derived<Subject>) -> impl IntoView {
    let harm = subject.gradually("Trying the quota on every framework", |snapshot, subject| {
        let cluster = snapshot.cluster.clone();
        let changed =
            subject.shown.request().quota.clone().filter(|(role, quota)| cluster.roles[*role].quota != *quota);
        Job::new(async move |pace| {
            let (role, quota) = changed?;
            let plan = Plan { quota: Some((cluster.roles[role].name.clone(), quota)), ..Plan::default() };
            Some(Arc::new(forecast(&cluster, &plan, pace).await))
                .filter(|forecast| forecast.effects.iter().any(Effect::loses))
        })
    });
    let plan = subject.show(|_, subject| {
        let typed = subject.edit.quota.clone().unwrap_or_default();
        Destination::from(Page::Plan.with(PlannedQuota::of(typed)))
    });
    let losers = |forecast: &Forecast| forecast.effects.iter().filter(|effect| effect.loses()).cloned().collect();
    view! {
        <Found value=move || harm.get()?.flatten() let:harm>
            <Notice tone=Tone::Warn lead="This quota has a cost." text=harm.show(|snapshot, harm| prose(snapshot, text![harm.headline(), "."]))>
                <Link class="button" to=plan>"Open it as a plan"</Link>
            </Notice>
            <DataTable label="Who would have less" prefix="effects-" table=harm.map(move |snapshot, harm| effects_table(snapshot, losers(harm))) />
        </Found>
    }
}
