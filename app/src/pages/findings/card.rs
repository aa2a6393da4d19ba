//! One finding in full.

use crate::components::copy::Listing;
use crate::components::flow::{Each, When, part};
use crate::components::history::Onsets;
use crate::components::layout::{Disclosure, Notice};
use crate::components::marks::SeverityMark;
use crate::components::prose::{Bullets, Footnote, Paragraph, Prose};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageText, link, prose};
use model::findings::{DATA_LOSS, Finding, OWNER_UNKNOWN, Severity, UNCLAIMED_RESERVATION, releases};
use model::snapshot::Snapshot;
use model::text;
use model::words::Span;
use queries::links;

const MOST_RELEASES: usize = 10;

#[derive(Clone, PartialEq)]
pub struct FullFinding {
    pub key: String,
    kind: String,
    severity: Severity,
    message: PageText,
    detail: PageText,
    since: PageText,
    amount: Option<String>,
    evidence: Vec<PageText>,
    remedy: PageText,
    releases: Vec<Release>,
    has_more_releases: bool,
}

#[derive(Clone, PartialEq)]
struct Release {
    title: PageText,
    commands: String,
    destroys_data: bool,
}

impl FullFinding {
    pub fn of(snapshot: &Snapshot, finding: &Finding) -> Self {
        let cluster = &snapshot.cluster;
        let why = finding
            .explained_by
            .map(|(framework, role)| link(links::exclusions(cluster, framework, role), "See why, and try a fix"));
        let why = why.or(links::failures_of(cluster, finding).map(|tasks| link(tasks, "See the tasks")));
        let mut all_releases = releases(cluster, finding).map(|one| {
            let blanks =
                if one.has_blanks { ". Fill in each [redacted] label from the master's own reply" } else { "" };
            let title = prose(snapshot, text!["For ", one.agent, ", in this order", blanks]);
            Release { title, commands: one.commands.join("\n"), destroys_data: one.destroys_data }
        });
        Self {
            key: finding.key.clone(),
            kind: finding.kind.clone(),
            severity: finding.severity,
            message: prose(snapshot, finding.message.clone()),
            detail: prose(snapshot, finding.detail_as_of_now()),
            since: since(snapshot, finding),
            amount: (!finding.amounts.is_empty()).then(|| cluster.say_all(&finding.amounts)),
            evidence: finding.evidence.iter().map(|line| prose(snapshot, line.clone())).collect(),
            remedy: page_text![prose(snapshot, finding.remedy.clone()), " ", why],
            releases: all_releases.by_ref().take(MOST_RELEASES).collect_vec(),
            has_more_releases: all_releases.next().is_some(),
        }
    }
}

fn since(snapshot: &Snapshot, finding: &Finding) -> PageText {
    let Some(since) = finding.since else { return PageText::default() };
    // The counters are read a moment after the agents.
    let was_there_at_first = snapshot.report.flow.watched_since.is_some_and(|first| since - first < 2_000);
    prose(snapshot, text![Span::Time(since), if was_there_at_first { " or earlier; watching began then" } else { "" }])
}

#[component]
pub fn FindingCard(finding: Memo<FullFinding>, onsets: Onsets) -> impl IntoView {
    let onset = Memo::new(move |_| onsets.of(&finding.read().key));
    let since = Memo::new(move |_| onset.get().map_or_else(|| finding.get().since, |onset| onset.since));
    let onset = Memo::new(move |_| onset.get().unwrap_or_default());
    view! {
        <article class="card grid grid-cols-[auto_minmax(0,1fr)] gap-x-2.5 p-4.5" data-kind=part(finding, |one| one.kind.clone())>
            <span class="row-span-3 flex h-5 items-center"><SeverityMark severity=part(finding, |one| one.severity) /></span>
            <h2 class="font-semibold"><Prose text=part(finding, |one| one.message.clone()) /></h2>
            <p class="mt-0.5 text-muted"><Prose text=part(finding, |one| one.detail.clone()) /></p>
            <dl class="facts mt-3 border-t border-line pt-3">
                <When holds=move || !since.read().is_empty()>
                    <dt>"Since"</dt>
                    <dd><Prose text=since /></dd>
                </When>
                <When holds=part(onset, |onset| !onset.cause.is_empty())>
                    <dt>"Cause"</dt>
                    <dd><Prose text=part(onset, |onset| onset.cause.clone()) /></dd>
                </When>
                <When holds=part(onset, |onset| !onset.just_before.is_empty())>
                    <dt>"Just before it"</dt>
                    <dd><Bullets lines=part(onset, |onset| onset.just_before.clone()) /></dd>
                </When>
                <When holds=part(finding, |one| one.amount.is_some())>
                    <dt>"Amount"</dt>
                    <dd>{part(finding, |one| one.amount.clone())}</dd>
                </When>
                <When holds=part(finding, |one| !one.evidence.is_empty())>
                    <dt>"Evidence"</dt>
                    <dd><Bullets lines=part(finding, |one| one.evidence.clone()) /></dd>
                </When>
                <dt>"What to do"</dt>
                <dd class="grid grid-cols-1 gap-2">
                    <Paragraph text=part(finding, |one| one.remedy.clone()) />
                    <When holds=part(finding, |one| !one.releases.is_empty())><Releases finding /></When>
                </dd>
            </dl>
        </article>
    }
}

/// Commands are their own key. If they change they get a new button, so one that has the focus never copies others.
#[component]
fn Releases(finding: Memo<FullFinding>) -> impl IntoView {
    let warning =
        part(finding, |one| PageText::from(one.releases.iter().any(|one| one.destroys_data).then_some(DATA_LOSS)));
    let rest = "offerscope check --json prints the requests for the other agents.";
    view! {
        <Disclosure summary="Show the requests that release it">
            <Notice tone=Tone::Warn lead="Ask first."
                text=part(finding, |one| PageText::from((one.kind == UNCLAIMED_RESERVATION.name).then_some(OWNER_UNKNOWN))) />
            <Notice tone=Tone::Warn lead="Take care." text=warning />
            <Each items=part(finding, |one| one.releases.clone()) key=|release| release.commands.clone() let:release>
                <Listing label="Copy" text=part(release, |release| release.commands.clone())>
                    <Prose text=part(release, |release| release.title.clone()) />
                </Listing>
            </Each>
            <Footnote text=move || PageText::from(finding.read().has_more_releases.then_some(rest)) />
            <p class="text-xs text-muted">"offerscope never sends these. Add your own credentials with curl's -u."</p>
        </Disclosure>
    }
}
