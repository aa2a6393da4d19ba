use crate::components::flow::When;
use crate::components::layout::Card;
use crate::components::prose::{Bullets, Paragraph};
use crate::data::show;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, prose};
use model::briefing::{actions, services_at_risk};
use model::snapshot::Snapshot;
use model::words::{Span, Text, agree, plural};

const MOST_LINES: usize = 4;

#[component]
pub fn ServicesAtRisk() -> impl IntoView {
    let named = show(names);
    view! {
        <When holds=move || !named.read().is_empty()>
            <Card title="Services at risk"><Paragraph text=named /> <Bullets lines=show(reasons) /></Card>
        </When>
    }
}

fn names(snapshot: &Snapshot) -> PageText {
    let names = services_at_risk(snapshot).into_iter().map(|(name, _)| Span::Service(name.to_owned())).collect_vec();
    let lead =
        format!("{} {} a warning or an error: ", plural(names.len(), "service"), agree(names.len(), "has", "have"));
    PageText::from((!names.is_empty()).then(|| page_text![lead, prose(snapshot, Text::list(names)), "."]))
}

/// But for those that the advice above has given.
fn reasons(snapshot: &Snapshot) -> Vec<PageText> {
    let told = actions(snapshot).iter().filter_map(|alike| alike.first()).map(|finding| &finding.key).collect_vec();
    let findings = services_at_risk(snapshot).into_iter().map(|(_, finding)| finding).unique_by(|finding| &finding.key);
    findings
        .filter(|finding| !told.contains(&&finding.key))
        .take(MOST_LINES)
        .map(|finding| page_text![prose(snapshot, finding.message.clone()), "."])
        .collect()
}
