//! Whether the cluster can lose a zone, or what stands in for zones.

use crate::components::flow::Found;
use crate::components::layout::Card;
use crate::components::layout::Notice;
use crate::components::prose::{Bullets, Footnote};
use crate::data::{use_answer, use_snapshot};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{link, prose};
use model::plan::GroupLoss;
use model::plan::limits_of_moving_work;
use model::rollups::usual_grouping;
use model::words::plural;
use queries::routing::Page;
use queries::routing::params::PlanMode;
use queries::tab::worker::LoseEach;

const MOST_GROUPS: usize = 5;

#[component]
pub fn Survival() -> impl IntoView {
    let result = use_answer(use_snapshot().query(|snapshot, _| Some(LoseEach(usual_grouping(&snapshot.cluster)))));
    view! {
        <Notice tone=Tone::Warn lead="What the loss of a part would do is unknown." text=move || result.refusal() />
        <Found value=move || result.get().filter(|result| result.holds(|result| !result.groups.is_empty())) let:result>
            <Card title="If a part of it fails">
                <p class="font-medium">{result.show(|_, result| result.headline() + ".")}</p>
                <Bullets lines=result.show(|snapshot, result| {
                    let line = |group: &GroupLoss| {
                        let size = format!("{} has {}. ", group.value, plural(group.agents, "agent"));
                        page_text![size, prose(snapshot, group.outlook())]
                    };
                    result.groups.iter().take(MOST_GROUPS).map(line).collect_vec()
                }) />
                <Footnote text=result.show(|snapshot, result| page_text![
                    "This places the tasks that run there on the other agents, under the rules that are known.  ",
                    limits_of_moving_work(&snapshot.cluster).join(" "),
                    " ",
                    link(Page::Plan.with(PlanMode { any: Some(result.by.to_string()), ..PlanMode::default() }), "See the details")
                ]) />
            </Card>
        </Found>
    }
}
