use crate::components::findings::{AllFindings, Brief, BriefList, nothing_found, what_was_checked};
use crate::components::layout::Card;
use crate::components::prose::{Empty, Footnote};
use crate::data::show;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, link};
use model::findings::Kind;
use model::findings::{KINDS, leading_and_lesser};
use model::flow::LASTING_MS;
use model::words::{duration, plural};
use queries::routing::params::Findings;
use queries::routing::{FindingSet, Page};

#[component]
pub fn Attention() -> impl IntoView {
    let briefs = show(|snapshot| {
        let (leading, _) = leading_and_lesser(&snapshot.report.findings);
        leading.iter().map(|alike| Brief::of(snapshot, alike, &Findings::default())).collect::<Vec<_>>()
    });
    let lesser = show(|snapshot| {
        let lesser = Findings { set: Some(FindingSet::Lesser), ..Findings::default() };
        let number = lesser.matching(snapshot).len();
        PageText::from(
            (number > 0)
                .then(|| link(Page::Findings.with(lesser), format!("And {}", plural(number, "lesser finding")))),
        )
    });
    let nothing = show(move |snapshot| {
        PageText::from(briefs.read().is_empty().then(|| page_text![nothing_found(snapshot), "."]))
    });
    let unchecked = show(|snapshot| {
        let (number, all) = (snapshot.unjudged().len(), Kind::all_for(&snapshot.cluster).count());
        let is_early = snapshot.report.flow.watched_since.is_some()
            && KINDS.iter().filter(|kind| snapshot.needs_more_time_for(kind)).count() == number;
        match number {
            0 => PageText::default(),
            _ if is_early => {
                format!("The checks of offers need the master to be watched for {}.", duration(LASTING_MS)).into()
            }
            _ => format!(
                "This source shows too little for {number} of the {all} checks: {}.",
                snapshot.unjudged().join(", ").replace('_', " ")
            )
            .into(),
        }
    });
    view! {
        <Card title="Needs attention" aside=AllFindings>
            <Empty text=nothing />
            <BriefList briefs />
            <Footnote text=show(move |snapshot| PageText::from(briefs.read().is_empty().then(|| what_was_checked(snapshot)))) />
            <Footnote text=lesser />
            <Footnote text=unchecked />
        </Card>
    }
}
