//! Charts, one in a row, each with its values at the cursor.

use super::scale::{Recalled, Ruler, Scale, Track, provide_scale};
use crate::components::colours;
use crate::components::flow::{Each, part};
use crate::components::prose::Prose;
use crate::data::show;
use itertools::Itertools;
use leptos::prelude::*;
use logic::chart::{Chart, HEIGHT, Line, Outline, WIDTH, capacity, outlines};
use model::cluster::{CPUS, MEM};

#[component]
pub fn Charts(#[prop(into)] charts: Signal<Vec<Chart>>) -> impl IntoView {
    view! { <Each items=charts key=|chart| chart.key.clone() let:chart><ChartRow chart /></Each> }
}

/// How the cluster's CPU and memory were divided.
#[component]
pub fn CapacityCharts(timeline: Memo<Recalled>) -> impl IntoView {
    provide_scale(timeline);
    let charts = show(move |snapshot| {
        let of = |name| capacity(&timeline.read(), name, snapshot.cluster.title_of(name));
        [CPUS, MEM].into_iter().filter_map(of).collect_vec()
    });
    view! { <Ruler /> <Charts charts /> }
}

#[component]
fn ChartRow(chart: Memo<Chart>) -> impl IntoView {
    let scale = expect_context::<Scale>();
    let place = Memo::new(move |_| scale.axis.read().place_of(scale.time.get()));
    let reading = move |line: &Line| chart.read().reading(line, place.get());
    let spoken = move || chart.read().lines.iter().map(|line| format!("{} {}", line.label, reading(line))).join(", ");
    let entry = move |line: &Line| {
        view! {
            <li class="flex items-center gap-1.5">
                <span class=format!("size-2.5 shrink-0 rounded-xs {}", colours::of_paint(line.paint)) />
                <span class="mr-auto text-muted">{line.label}</span> " " {reading(line)}
            </li>
        }
    };
    let draw = |Outline { paint, is_area, path }| {
        let manner = if is_area { "fill-current" } else { "fill-none stroke-current stroke-2" };
        view! { <path d=path class=format!("{manner} {}", colours::of_line(paint)) vector-effect="non-scaling-stroke" /> }
    };
    view! {
        <div class="time-row">
            <div class="min-w-0">
                <h3 class="truncate font-medium"><Prose text=part(chart, |chart| chart.title.clone()) /></h3>
                <ul class="text-xs tabular-nums">{move || chart.read().lines.iter().map(entry).collect_view()}</ul>
            </div>
            <Track class="min-h-14" label=part(chart, |chart| Some(chart.title.spoken())) value=Signal::derive(spoken)>
                <svg viewBox=format!("0 0 {WIDTH} {HEIGHT}") preserveAspectRatio="none" aria-hidden="true"
                    class="absolute inset-0 size-full overflow-visible">
                    {move || outlines(&chart.read(), &scale.axis.read()).into_iter().map(draw).collect_view()}
                </svg>
                <span class="absolute top-0.5 left-0.5 rounded-sm bg-card px-1 text-xs text-muted">
                    {part(chart, |chart| chart.unit.say(chart.top()))}
                </span>
            </Track>
        </div>
    }
}
