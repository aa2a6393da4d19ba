use crate::components::flow::{Present, part};
use crate::components::layout::Card;
use crate::components::prose::Bullets;
use crate::data::show;
use leptos::prelude::*;
use logic::page_text::PageText;
use model::briefing::waste;
use model::cluster::CPUS;
use model::order::Ordered;
use model::rollups::CauseTotal;
use model::snapshot::Snapshot;
use std::cmp::Reverse;

const MOST_CAUSES: usize = 5;

#[component]
pub fn Waste() -> impl IntoView {
    let said: Memo<Option<String>> = show(waste);
    view! {
        <Present value=said let:said>
            <Card title="What is stranded"><p>{part(said, String::clone)}</p> <Bullets lines=show(causes) /></Card>
        </Present>
    }
}

fn causes(snapshot: &Snapshot) -> Vec<PageText> {
    let line = |CauseTotal { cause, amounts, .. }| {
        format!("{}: {}", cause.label(), snapshot.cluster.say(CPUS, amounts.get(CPUS))).into()
    };
    let all = snapshot.report.stranded.iter().flat_map(|stranded| stranded.by_cause());
    let with_cpu = all.filter(|one| one.amounts.get(CPUS) > 0);
    with_cpu.ordered_by_key(|one| Reverse(one.amounts.get(CPUS))).take(MOST_CAUSES).map(line).collect()
}
