use super::Subject;
use super::selection::VERDICTS;
use crate::components::badges::verdict_tone;
use crate::components::bars::{USABLE, bar};
use crate::components::layout::{card, wrapped};
use crate::components::prose::words;
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::Milli;
use model::explain::funnel;
use model::words::count;

pub fn funnel_card(ui: &Ui, subject: &Subject) -> AnyView {
    let all = ui.agents.len();
    let step = |title: &'static str, show: String, dropped: usize, left: usize| {
        let is_chosen = !show.is_empty() && ui.route.text("show") == show;
        let parts = [(USABLE.0, left as Milli), ("bg-bad-fill", dropped as Milli)];
        view! {
            <li class="col-span-full grid grid-cols-subgrid">
                <a href=ui.href(ui.here().with("show", show)) aria-current=is_chosen.then_some("true")
                    class="col-span-full grid h-7.5 grid-cols-subgrid items-center rounded-md px-2 hover:bg-well aria-[current]:bg-accent-soft">
                    {title}
                    {bar("h-4 rounded", &parts, all as Milli)}
                    <span class="text-right tabular-nums">
                        {(dropped > 0).then(|| view! { <span class="text-bad">{format!("−{}", count(dropped))}</span> " → " })}
                        <strong class="font-semibold">{count(left)}</strong>
                    </span>
                </a>
            </li>
        }
    };
    let stages = funnel(&subject.shown).into_iter();
    let stages = stages.map(|stage| {
        step(stage.step.title(), format!("dropped:{}", stage.step.word()), stage.dropped.count(), stage.left)
    });
    let steps = [step("All agents", String::new(), 0, all)].into_iter().chain(stages).collect_view();
    let steps =
        view! { <ol class="-mx-2 grid grid-cols-[auto_minmax(0,1fr)_minmax(4.5rem,auto)] gap-x-5">{steps}</ol> };

    let verdicts = VERDICTS.into_iter().filter_map(|verdict| {
        let agents = Some(subject.shown.with_verdict(verdict).count()).filter(|&agents| agents > 0)?;
        let to = ui.href(ui.here().with("show", format!("verdict:{}", verdict.label())));
        let (class, said) =
            (format!("badge py-1 hover:underline {}", verdict_tone(verdict).colours()), verdict.label().to_lowercase());
        Some(view! { <a class=class href=to>{format!("{} {said}", count(agents))}</a> }.into_any())
    });
    card(
        "Where agents drop out",
        vec![words("Choose a step to see its agents")],
        vec![steps.into_any(), wrapped(verdicts.collect())],
    )
}
