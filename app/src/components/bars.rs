//! Every bar.

use super::colours;
use super::flow::{Each, When, part};
use super::prose::Prose;
use crate::data::show;
use leptos::prelude::*;
use logic::look::{Bar, Paint, Tone};
use logic::page_text::{PageSpan, PageText};
use model::cluster::{Cluster, Milli};
use model::rollups::Gauge;
use model::words::fraction;

pub fn percentage(part: Milli, whole: Milli) -> String {
    format!("{}%", (fraction(part, whole).min(1.0) * 10_000.0).round() / 100.0)
}

#[component]
pub fn BarView(
    bar: Bar,
    /// The height and the corners.
    #[prop(default = "h-2 min-w-16 rounded-full bg-well")]
    shape: &'static str,
) -> impl IntoView {
    let Bar { parts, whole, guarantee, limit } = bar;
    let part = |(paint, amount)| {
        view! { <span class=format!("min-w-0.5 {}", colours::of_paint(paint)) style:width=percentage(amount, whole) /> }
    };
    let parts = parts.into_iter().map(part).collect_view();
    let plain = view! { <span class=format!("flex gap-px overflow-hidden {shape}") aria-hidden="true">{parts}</span> };
    if guarantee.is_none() && limit.is_none() {
        return plain.into_any();
    }
    let tick = |class: &'static str, at: Milli| view! { <span class=class style:left=percentage(at, whole) /> };
    view! {
        <span class="relative block">
            {plain}
            {guarantee.map(|at| tick("absolute -top-0.5 -ml-px h-3 w-0.5 rounded-full bg-reserved", at))}
            {limit.map(|at| tick("absolute -top-1 -ml-px h-4 w-0.5 rounded-full bg-ink", at))}
        </span>
    }
    .into_any()
}

#[component]
pub fn Legend(#[prop(into)] paints: Signal<Vec<Paint>>) -> impl IntoView {
    let entry = |paint: Paint| {
        let swatch = format!("inline-block size-2.5 shrink-0 rounded-xs {}", colours::of_paint(paint));
        view! { <span class="flex items-center gap-1.5"><span class=swatch /> {paint.label()}</span> }
    };
    view! {
        <span class="flex flex-wrap gap-x-3 gap-y-1 text-xs text-muted">
            {move || paints.get().into_iter().map(entry).collect_view()}
        </span>
    }
    .into_any()
}

/// For bars made by [`Bar::of_fill`].
#[component]
pub fn FillLegend() -> impl IntoView {
    let paints = show(|snapshot| {
        // Offers come and go in a cluster that is watched, and the legend holds still.
        let has_offers = snapshot.report.steady_capacity.firm.values().any(|split| split.offered > 0);
        let offered = (has_offers || snapshot.report.flow.watched_since.is_some()).then_some(Paint::Offered);
        let idle: &[_] =
            if snapshot.report.stranded.is_some() { &[Paint::Usable, Paint::Stranded] } else { &[Paint::Idle] };
        [&[Paint::Allocated], offered.as_slice(), idle].concat()
    });
    view! { <Legend paints /> }
}

pub fn gauge_caption(cluster: &Cluster, gauge: &Gauge) -> PageText {
    let caption = gauge.caption(cluster);
    if gauge.is_at_limit() { PageSpan::Toned(Tone::Bad, caption).into() } else { caption.into() }
}

#[derive(Clone, PartialEq)]
pub struct BarRow {
    pub key: String,
    pub name: PageText,
    pub bar: Bar,
    pub figures: PageText,
}

/// Names, bars and figures, in three columns that line up.
#[component]
pub fn BarRows(
    #[prop(into)] rows: Signal<Vec<BarRow>>,
    #[prop(default = "h-2 min-w-16 rounded-full bg-well")] shape: &'static str,
) -> impl IntoView {
    view! {
        <When holds=move || !rows.read().is_empty()>
            <ul class="grid grid-cols-[fit-content(35%)_minmax(0,1fr)_fit-content(40%)] gap-x-4">
                <Each items=rows key=|row| row.key.clone() let:row>
                    <li class="col-span-full grid min-h-7.5 grid-cols-subgrid items-center">
                        <span class="truncate py-0.5"><Prose text=part(row, |row| row.name.clone()) /></span>
                        {move || view! { <BarView bar=row.read().bar.clone() shape /> }}
                        <span class="text-right text-xs text-muted tabular-nums">
                            <Prose text=part(row, |row| row.figures.clone()) />
                        </span>
                    </li>
                </Each>
            </ul>
        </When>
    }
}
