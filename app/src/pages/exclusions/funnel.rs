use super::selection::select;
use super::subject::Subject;
use crate::components::bars::BarView;
use crate::components::flow::{Each, part};
use crate::components::layout::{Card, Wrapped};
use crate::components::links::BadgeLink;
use crate::data::Derived;
use crate::router::{use_params, use_router};
use leptos::prelude::*;
use logic::look::{Bar, Paint};
use model::explain::funnel;
use model::gates::{Step, Verdict};
use model::snapshot::Snapshot;
use model::words::count;
use queries::routing::AgentSelection;
use queries::routing::params::Selected;

#[derive(Clone, PartialEq)]
struct Stage {
    /// `None` for the first, which has all agents.
    step: Option<Step>,
    is_known: bool,
    dropped: usize,
    left: usize,
    all: usize,
}

#[component]
pub fn Funnel(subject: Derived<Subject>) -> impl IntoView {
    let stages = subject.show(|snapshot, subject| stages(snapshot, subject));
    let verdicts = subject.show(|_, subject| {
        let counts = Verdict::ALL.map(|verdict| (verdict, subject.shown.with_verdict(verdict).count()));
        counts.into_iter().filter(|&(_, agents)| agents > 0).collect::<Vec<_>>()
    });
    view! {
        <Card title="Where agents drop out" aside=|| "Choose a step to see its agents">
            <ol class="-mx-2 grid grid-cols-[auto_minmax(0,1fr)_minmax(4.5rem,auto)] gap-x-5">
                <Each items=stages key=|stage| stage.step.map_or("all", Step::id).to_owned() let:stage>
                    <StageView stage />
                </Each>
            </ol>
            <Wrapped>
                <Each items=verdicts key=|(verdict, _)| verdict.id().to_owned() let:counted><VerdictLink counted /></Each>
            </Wrapped>
        </Card>
    }
}

fn stages(Snapshot { cluster, .. }: &Snapshot, subject: &Subject) -> Vec<Stage> {
    let all = cluster.agents.len();
    let stages = funnel(&subject.shown).into_iter().map(|stage| Stage {
        step: Some(stage.step),
        is_known: stage.step.is_known(cluster) || !stage.dropped.is_empty(),
        dropped: stage.dropped.count(),
        left: stage.left,
        all,
    });
    [Stage { step: None, is_known: true, dropped: 0, left: all, all }].into_iter().chain(stages).collect()
}

#[component]
fn StageView(stage: Memo<Stage>) -> impl IntoView {
    let (router, selected, step) = (use_router(), use_params::<Selected>(), stage.read_untracked().step);
    let selection = move || step.map(AgentSelection::DroppedAt);
    let bar = move || {
        let Stage { is_known, dropped, left, all, .. } = stage.get();
        let parts = [(if is_known { Paint::Usable } else { Paint::Uncertain }, left), (Paint::Dropped, dropped)];
        view! { <BarView bar=Bar::of_counts(parts, all) shape="h-4 rounded" /> }
    };
    let dropped = move || {
        let dropped = stage.read().dropped;
        (dropped > 0).then(|| view! { <span class="text-bad">{format!("−{}", count(dropped))}</span> " → " })
    };
    view! {
        <li class="col-span-full grid grid-cols-subgrid">
            <a href=move || router.href(&select(selection()))
                aria-current=move || (step.is_some() && selected.read().show == selection()).then_some("true")
                class="col-span-full grid h-7.5 grid-cols-subgrid items-center rounded-md px-2 hover:bg-well aria-[current]:bg-accent-soft">
                {step.map_or("All agents", Step::title)}
                {bar}
                <span class="text-right tabular-nums">
                    {dropped}
                    <strong class="font-semibold">
                        {part(stage, |stage| if stage.is_known { count(stage.left) } else { "unknown".to_owned() })}
                    </strong>
                </span>
            </a>
        </li>
    }
}

#[component]
fn VerdictLink(counted: Memo<(Verdict, usize)>) -> impl IntoView {
    let (verdict, _) = counted.get_untracked();
    view! {
        <BadgeLink tone=verdict.into() to=select(Some(AgentSelection::Verdict(verdict)))>
            {part(counted, |(verdict, agents)| format!("{} {}", count(*agents), verdict.label().to_lowercase()))}
        </BadgeLink>
    }
}
