use crate::components::bars::{BarRow, BarRows};
use crate::components::flow::{Present, part};
use crate::components::layout::Card;
use crate::data::show;
use leptos::prelude::*;
use logic::look::{Bar, Paint};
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
        <Present value=move || said.get() let:said>
            <Card title="What is stranded"><p>{part(said, String::clone)}</p> <BarRows rows=show(causes) /></Card>
        </Present>
    }
}

fn causes(snapshot: &Snapshot) -> Vec<BarRow> {
    let Some(stranded) = &snapshot.report.stranded else { return Vec::new() };
    let total = stranded.total().get(CPUS);
    let row = |CauseTotal { cause, amounts, .. }| BarRow {
        key: cause.name().to_owned(),
        name: cause.label().into(),
        bar: Bar::new([(Paint::Stranded, amounts.get(CPUS))], total),
        figures: snapshot.cluster.say(CPUS, amounts.get(CPUS)).into(),
    };
    let with_cpu = stranded.by_cause().into_iter().filter(|one| one.amounts.get(CPUS) > 0);
    with_cpu.ordered_by_key(|one| Reverse(one.amounts.get(CPUS))).take(MOST_CAUSES).map(row).collect()
}
