//! Findings in brief, as the overview and the pages of their owners show them.

use super::badges::severity_mark;
use super::layout::card;
use super::prose::{link, link_as, maybe, prose, row, words};
use crate::routing::{Page, Route};
use crate::ui::Ui;
use leptos::prelude::*;
use model::findings::{Finding, KINDS, Kind, Severity, grouped};
use model::words::count;

/// The findings that concern one agent, framework or role, if there are any.
pub fn findings_about(ui: &Ui, concerns: impl Fn(&Finding) -> bool) -> AnyView {
    let rows = grouped(ui.report.findings.iter().enumerate().filter(|(_, one)| !one.is_symptom && concerns(one)));
    maybe((!rows.is_empty()).then(|| card("Findings", vec![all_findings(ui)], vec![brief_list(ui, &rows)])))
}

pub fn all_findings(ui: &Ui) -> AnyView {
    link_as(ui, "action print:hidden", Page::Findings.route(), "All findings")
}

pub fn nothing_found(ui: &Ui) -> &'static str {
    match ui.unjudged().len() {
        0 => "Nothing was found",
        all if all == KINDS.len() => "Nothing could be checked",
        _ => "Nothing was found by the checks that this source allows",
    }
}

pub fn of_kind(kind: &str) -> Route {
    Page::Findings.route().with("kind", kind)
}

/// `rows` come from [`grouped`].
pub fn brief_list(ui: &Ui, rows: &[Vec<usize>]) -> AnyView {
    let item = |alike: &Vec<usize>| view! { <li class="border-t border-line py-2.5 last:pb-0">{brief(ui, alike)}</li> };
    view! { <ul>{rows.iter().map(item).collect_view()}</ul> }.into_any()
}

pub fn brief(ui: &Ui, alike: &[usize]) -> AnyView {
    let first = &ui.report.findings[alike[0]];
    if alike.len() > 1 {
        let tally = format!("{} {}", count(alike.len()), Kind::named(&first.kind).map_or("", |kind| kind.tally));
        let example = row(vec![words("For one: "), prose(ui, first.message.clone()), words(".")]);
        return marked(first.severity, link(ui, of_kind(&first.kind), tally), example);
    }
    let more = match first.explained_by {
        Some((framework, role)) => link(ui, ui.to_exclusions(framework, role), "See why"),
        None => link(ui, of_kind(&first.kind), "What to do"),
    };
    marked(
        first.severity,
        prose(ui, first.message.clone()),
        row(vec![prose(ui, first.detail.clone()), words(" "), more]),
    )
}

fn marked(severity: Severity, message: AnyView, detail: AnyView) -> AnyView {
    view! {
        <div class="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2">
            <span class="row-span-2 flex h-5 items-center">{severity_mark(severity)}</span>
            <p>{message}</p>
            <p class="mt-0.5 text-xs text-muted">{detail}</p>
        </div>
    }
    .into_any()
}
