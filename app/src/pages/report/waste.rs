use crate::components::flow::Found;
use crate::components::flow::{Present, part};
use crate::components::layout::Card;
use crate::components::layout::Notice;
use crate::components::prose::Bullets;
use crate::components::prose::Paragraph;
use crate::data::show;
use crate::data::{use_answer, use_snapshot};
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::PageText;
use logic::page_text::link;
use model::briefing::waste;
use model::cluster::CPUS;
use model::cluster::Part;
use model::order::Ordered;
use model::plan::Shrink;
use model::rollups::CauseTotal;
use model::snapshot::Snapshot;
use queries::routing::Page;
use queries::routing::params::PlanMode;
use queries::tab::worker::PlanShrinking;
use std::cmp::Reverse;

const MOST_CAUSES: usize = 4;

#[component]
pub fn Waste() -> impl IntoView {
    let said: Memo<Option<String>> = show(waste);
    view! {
        <Present value=said let:said>
            <Card title="What is spare or stranded"><Spare /> <p>{part(said, String::clone)}</p> <Bullets lines=show(causes) /></Card>
        </Present>
    }
}

#[component]
fn Spare() -> impl IntoView {
    let plan = use_answer(
        use_snapshot()
            .query(|snapshot, _| snapshot.cluster.knows(Part::Tasks).then(|| PlanShrinking(Shrink::default()))),
    );
    view! {
        <Notice tone=Tone::Warn lead="How many hosts are spare is unknown." text=move || plan.refusal() />
        <Found value=plan let:plan>
            <Paragraph text=plan.show(|_, plan| page_text![
                link(Page::Plan.with(PlanMode { shrink: true, ..PlanMode::default() }), plan.headline()), ". ", plan.say_more()
            ]) />
        </Found>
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
