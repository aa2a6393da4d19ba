use super::selection::select;
use super::subject::Subject;
use crate::components::flow::{Each, part};
use crate::components::layout::Wrapped;
use crate::components::links::BadgeLink;
use crate::components::picture::{Drawing, PictureCard};
use crate::data::Derived;
use crate::router::use_params;
use leptos::prelude::*;
use logic::page_text::PageText;
use logic::picture::{funnel, funnel_stages};
use model::gates::Verdict;
use model::words::count;
use queries::routing::AgentSelection;
use queries::routing::Destination;
use queries::routing::params::Selected;

#[component]
pub fn Funnel(subject: Derived<Subject>) -> impl IntoView {
    let selected = use_params::<Selected>();
    let stages = subject.map(|snapshot, subject| {
        funnel_stages(&snapshot.cluster, &subject.shown, subject.with_best_fix(&snapshot.cluster).as_ref())
    });
    let drawing = Drawing::of(stages, move |_, stages, frame| {
        funnel(stages, selected.get().show.map(|_| Destination::here(selected.get())).as_ref(), frame)
    });
    let verdicts = subject.show(|_, subject| {
        let counts = Verdict::ALL.map(|verdict| (verdict, subject.shown.with_verdict(verdict).count()));
        counts.into_iter().filter(|&(_, agents)| agents > 0).collect::<Vec<_>>()
    });
    view! {
        <PictureCard title="Where agents drop out" drawing way_out=move || selected.get().show.map(|_| select(None))
            caption=PageText::from("These are Mesos's rules, in its order. Choose a step to see its agents.")>
            <Wrapped>
                <Each items=verdicts key=|(verdict, _)| verdict.id().to_owned() let:counted><VerdictLink counted /></Each>
            </Wrapped>
        </PictureCard>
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
