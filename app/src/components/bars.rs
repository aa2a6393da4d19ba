//! Every bar. The figures that one shows always stand beside it or in its title.

use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::Milli;
use model::rollups::{Fill, Gauge};
use model::words::fraction;

/// A colour, and what it stands for.
pub type Paint = (&'static str, &'static str);
pub const ALLOCATED: Paint = ("bg-accent", "Allocated");
pub const OFFERED: Paint = ("bg-offered", "On offer");
pub const RESERVED: Paint = ("bg-reserved", "Reserved, idle");
pub const FREE: Paint = ("bg-usable", "Free");
pub const USABLE: Paint = ("bg-usable", "Usable");
pub const IDLE: Paint = ("bg-usable", "Idle");
pub const STRANDED: Paint = ("hatched", "Stranded");

/// `whole` is the full width. `shape` gives the height and the corners.
pub fn bar(shape: &'static str, parts: &[(&'static str, Milli)], whole: Milli) -> AnyView {
    let part = |&(colour, amount): &(&'static str, Milli)| {
        view! { <span class=format!("min-w-0.5 {colour}") style:width=percentage(amount, whole)></span> }
    };
    let parts = parts.iter().filter(|part| part.1 > 0).map(part).collect_view();
    view! { <span class=format!("flex gap-px overflow-hidden {shape}") aria-hidden="true">{parts}</span> }.into_any()
}

pub const THIN: &str = "h-2 w-full min-w-16 rounded-full";

pub fn percentage(part: Milli, whole: Milli) -> String {
    format!("{}%", (fraction(part, whole).min(1.0) * 10_000.0).round() / 100.0)
}

pub fn fill_bar(shape: &'static str, fill: Fill) -> AnyView {
    let parts = [
        (ALLOCATED.0, fill.allocated),
        (OFFERED.0, fill.offered),
        (USABLE.0, fill.usable),
        (STRANDED.0, fill.stranded),
    ];
    bar(shape, &parts, fill.total())
}

pub fn fill_legend(ui: &Ui) -> AnyView {
    let offered = ui.report.capacity.values().any(|split| split.offered > 0).then_some(OFFERED);
    let idle: &[_] = if ui.report.stranded.is_some() { &[USABLE, STRANDED] } else { &[IDLE] };
    legend(&[&[ALLOCATED], offered.as_slice(), idle].concat())
}

fn swatch(colour: &'static str) -> AnyView {
    view! { <span class=format!("inline-block size-2.5 shrink-0 rounded-xs {colour}")></span> }.into_any()
}

pub fn legend(paints: &[Paint]) -> AnyView {
    let key =
        |&(colour, label): &Paint| view! { <span class="flex items-center gap-1.5">{swatch(colour)} {label}</span> };
    let keys = paints.iter().map(key).collect_view();
    view! { <span class="flex flex-wrap gap-x-3 gap-y-1 text-xs text-muted">{keys}</span> }.into_any()
}

const GUARANTEE: Paint = ("bg-usable", "Guaranteed, unused");
const AT_LIMIT: Paint = ("bg-bad-fill", "At its limit");
pub const GAUGE_PAINTS: [Paint; 4] = [("bg-accent", "Consumed"), GUARANTEE, AT_LIMIT, ("max-w-0.5 bg-ink", "Limit")];

/// Consumption, guarantee and limit on one bar. Without a bound, its full width is `unbounded`.
pub fn gauge_bar(gauge: &Gauge, unbounded: Milli) -> AnyView {
    let whole = gauge.limit.or(gauge.guarantee).unwrap_or(unbounded).max(gauge.consumed);
    let colour = if gauge.is_at_limit() { AT_LIMIT.0 } else { ALLOCATED.0 };
    let parts = [(colour, gauge.consumed), (GUARANTEE.0, gauge.guarantee.unwrap_or(0) - gauge.consumed)];
    let tick = |class: &'static str, at: Milli| view! { <span class=class style:left=percentage(at, whole)></span> };
    view! {
        <span class="relative block min-w-20">
            {bar("h-2 rounded-full bg-well", &parts, whole)}
            {gauge.guarantee.map(|at| tick("absolute -top-0.5 -ml-px h-3 w-0.5 rounded-full bg-reserved", at))}
            {gauge.limit.map(|at| tick("absolute -top-1 -ml-px h-4 w-0.5 rounded-full bg-ink", at))}
        </span>
    }
    .into_any()
}

pub fn gauge_caption(ui: &Ui, gauge: &Gauge) -> AnyView {
    let class = if gauge.is_at_limit() { "font-medium text-bad" } else { "" };
    view! { <span class=class>{gauge.caption(ui)}</span> }.into_any()
}

/// A name, a bar and its figures, in three columns that line up.
pub fn bar_rows(rows: Vec<[AnyView; 3]>) -> AnyView {
    let row = |[name, bar, figures]: [AnyView; 3]| {
        view! {
            <li class="col-span-full grid min-h-7.5 grid-cols-subgrid items-center">
                <span class="truncate py-0.5">{name}</span>
                {bar}
                <span class="text-right text-xs text-muted tabular-nums">{figures}</span>
            </li>
        }
    };
    let rows = rows.into_iter().map(row).collect_view();
    view! { <ul class="grid grid-cols-[fit-content(35%)_minmax(0,1fr)_fit-content(40%)] gap-x-4">{rows}</ul> }
        .into_any()
}
