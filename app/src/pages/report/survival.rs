//! Whether the cluster can lose a zone, or what stands in for zones.

use crate::components::flow::Found;
use crate::components::layout::Card;
use crate::components::prose::{Bullets, Footnote};
use crate::data::use_tasks;
use itertools::Itertools;
use leptos::prelude::*;
use logic::routing::Page;
use logic::routing::params::PlanMode;
use logic::sentence;
use logic::sentence::{link, prose};
use model::explain::limits_of_moving_work;
use model::pace::Job;
use model::plan::{GroupLoss, resilience};
use model::rollups::usual_grouping;
use model::words::plural;
use std::sync::Arc;

const MOST_GROUPS: usize = 5;

#[component]
pub fn Survival() -> impl IntoView {
    let result = use_tasks(|| true).gradually("Trying the loss of each zone", |snapshot, tasks| {
        let (cluster, tasks) = (snapshot.cluster.clone(), Option::clone(tasks));
        Job::new(async move |pace| {
            let result = resilience(&cluster, &*tasks?, usual_grouping(&cluster), pace).await;
            (!result.groups.is_empty()).then(|| Arc::new(result))
        })
    });
    view! {
        <Found value=Memo::new(move |_| result.get()?.flatten()) let:result>
            <Card title="If a part of it fails">
                <p class="font-medium">{result.show(|_, result| result.headline() + ".")}</p>
                <Bullets lines=result.show(|snapshot, result| {
                    let line = |group: &GroupLoss| {
                        let size = format!("{} has {}. ", group.value, plural(group.agents, "agent"));
                        sentence![size, prose(snapshot, group.outlook())]
                    };
                    result.groups.iter().take(MOST_GROUPS).map(line).collect_vec()
                }) />
                <Footnote text=result.show(|snapshot, result| sentence![
                    "This places the tasks that run there on the other agents, under Mesos's own rules. ",
                    limits_of_moving_work(&snapshot.cluster).join(" "),
                    " ",
                    link(Page::Plan.with(PlanMode { roll: false, any: Some(result.by.to_string()) }), "See the details")
                ]) />
            </Card>
        </Found>
    }
}
