//! Findings in brief, as the overview and the pages of their owners show them.

use super::flow::{Each, When, part};
use super::history::use_onsets;
use super::layout::Card;
use super::links::Link;
use super::marks::SeverityMark;
use super::prose::Prose;
use crate::data::show;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, link, prose};
use model::findings::{Finding, Kind, Severity, grouped};
use model::snapshot::Snapshot;
use model::words::count;
use queries::links;
use queries::routing::params::Findings;
use queries::routing::{Destination, FindingSet, Page};

/// One finding, or a group of like ones.
#[derive(Clone, PartialEq)]
pub struct Brief {
    pub key: String,
    severity: Severity,
    message: PageText,
    detail: PageText,
}

impl Brief {
    /// `alike` is a group of the causes among those that `scope` matches.
    pub fn of(snapshot: &Snapshot, alike: &[&Finding], scope: &Findings) -> Self {
        let first = alike[0];
        let (severity, message) = (first.severity, prose(snapshot, first.message.clone()));
        if alike.len() > 1 {
            let tally = format!("{} {}", count(alike.len()), Kind::named(&first.kind).map_or("", |kind| kind.tally));
            let (kind, set) = (Some(first.kind.clone()), Some(FindingSet::Causes));
            let all = Page::Findings.with(Findings { kind, severity: Some(severity), set, ..scope.clone() });
            let key = format!("all {} {}", first.kind, severity.name());
            return Self { key, severity, message: link(all, tally), detail: page_text!["For one: ", message, "."] };
        }
        let more = match (first.explained_by, links::failures_of(&snapshot.cluster, first)) {
            (Some((framework, role)), _) => link(links::exclusions(&snapshot.cluster, framework, role), "See why"),
            (_, Some(tasks)) => link(tasks, "See the tasks"),
            (None, None) => link(links::findings_of_kind(&first.kind), "What to do"),
        };
        let detail = page_text![prose(snapshot, first.detail_as_of_now()), " ", more];
        Self { key: first.key.clone(), severity, message, detail }
    }
}

pub fn nothing_found(snapshot: &Snapshot) -> &'static str {
    match snapshot.unjudged().len() {
        0 => "Nothing was found",
        all if all == Kind::all_for(&snapshot.cluster).count() => "Nothing could be checked",
        _ => "Nothing was found by the checks that this source allows",
    }
}

/// What an all-clear rests on.
pub fn what_was_checked(snapshot: &Snapshot) -> PageText {
    let unjudged = snapshot.unjudged();
    let checked: Vec<_> =
        Kind::all_for(&snapshot.cluster).map(|kind| kind.name).filter(|kind| !unjudged.contains(kind)).collect();
    (!checked.is_empty()).then(|| format!("Checked for: {}.", checked.join(", ").replace('_', " "))).into()
}

/// The findings that concern one agent, framework or role, if there are any.
#[component]
pub fn FindingsAbout(#[prop(into)] owner: Signal<Findings>) -> impl IntoView {
    let briefs = show(move |snapshot| {
        let scope = Findings { set: Some(FindingSet::Causes), ..owner.get() };
        let groups = grouped(scope.matching(snapshot).into_iter());
        groups.iter().map(|alike| Brief::of(snapshot, alike, &scope)).collect::<Vec<_>>()
    });
    view! {
        <When holds=move || !briefs.read().is_empty()>
            <Card title="Findings" aside=AllFindings><BriefList briefs /></Card>
        </When>
    }
}

#[component]
pub fn AllFindings() -> impl IntoView {
    view! { <Link class="action print:hidden" to=Destination::from(Page::Findings)>"All findings"</Link> }
}

#[component]
pub fn BriefList(#[prop(into)] briefs: Signal<Vec<Brief>>) -> impl IntoView {
    let onsets = use_onsets();
    let dated = move |brief: Memo<Brief>| {
        Memo::new(move |_| {
            let mut brief = brief.get();
            let onset = onsets.of(&brief.key).filter(|onset| onset.is_seen);
            brief.detail = page_text![onset.map(|onset| page_text!["Since ", onset.since, ". "]), brief.detail];
            brief
        })
    };
    view! {
        <ul class="empty:hidden">
            <Each items=briefs key=|brief| brief.key.clone() let:brief>
                <li class="border-t border-line py-2.5 last:pb-0"><BriefView brief=dated(brief) /></li>
            </Each>
        </ul>
    }
}

#[component]
pub fn BriefView(brief: Memo<Brief>) -> impl IntoView {
    view! {
        <div class="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2">
            <span class="row-span-2 flex h-5 items-center">
                <SeverityMark severity=part(brief, |brief| brief.severity) />
            </span>
            <p><Prose text=part(brief, |brief| brief.message.clone()) /></p>
            <p class="mt-0.5 text-xs text-muted"><Prose text=part(brief, |brief| brief.detail.clone()) /></p>
        </div>
    }
    .into_any()
}
