//! Says what the source does not tell, where a page would otherwise show a default as a fact.

use super::flow::When;
use super::layout::{Answer, Heading, Notice};
use crate::data::show;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageText, link};
use model::cluster::{Cluster, Part};
use model::snapshot::Snapshot;
use model::tasks::say_not_back;
use queries::routing::Page;

/// Follows "no role" or "nothing", where ACLs may hide some.
pub fn visible(cluster: &Cluster) -> &'static str {
    if cluster.coverage.partial_view { " that you may see" } else { "" }
}

fn with_link_to_all(gaps: String) -> PageText {
    if gaps.is_empty() {
        PageText::default()
    } else {
        page_text![gaps, link(Page::Source, "See what this source lacks")]
    }
}

/// Which of these parts the source lacks, and why.
#[component]
pub fn UnknownParts(parts: &'static [Part]) -> impl IntoView {
    let text = show(move |snapshot| {
        let gap = |&part: &Part| Some(format!("{}: {}. ", part.label(), snapshot.cluster.coverage.why_missing(part)?));
        with_link_to_all(parts.iter().filter_map(gap).collect())
    });
    view! { <Notice tone=Tone::Plain lead="Unknown here." text /> }
}

/// For the top of a page of verdicts.
#[component]
pub fn AssumedParts() -> impl IntoView {
    let text = show(|snapshot| {
        let parts = snapshot.cluster.coverage.assumed_parts().map(Part::label).collect::<Vec<_>>().join("; ");
        with_link_to_all(if parts.is_empty() {
            parts
        } else {
            format!("{parts}. Verdicts assume Mesos's defaults for these. ")
        })
    });
    view! { <Notice tone=Tone::Warn lead="Unknown in this source:" text /> }
}

/// Stands in for a page that cannot do without these parts, if one is missing.
#[component]
pub fn Needs(
    parts: &'static [Part],
    otherwise: &'static str,
    /// Something else that will do.
    #[prop(optional)]
    unless: Option<fn(&Cluster) -> bool>,
    children: ChildrenFn,
) -> impl IntoView {
    let are_known = show(move |Snapshot { cluster, .. }| {
        parts.iter().all(|&part| cluster.knows(part)) || unless.is_some_and(|suffices| suffices(cluster))
    });
    let advice = "Point offerscope at the master itself, or open its reply to GET_STATE.";
    let fallback = move || view! { <Heading answer=Answer::new(otherwise, advice) /> <UnknownParts parts /> };
    let not_back =
        show(move |snapshot| PageText::from(say_not_back(&snapshot.cluster).filter(|_| parts.contains(&Part::Tasks))));
    view! { <When holds=are_known fallback><Notice tone=Tone::Warn text=not_back />{children()}</When> }
}
