//! Findings and events on the axis.

use super::onset::{Onset, moment_link};
use super::scale::{Recalled, Scale, Track};
use crate::components::flow::{Each, part};
use crate::components::marks::SeverityMark;
use crate::components::prose::{Footnote, Prose};
use crate::data::use_data;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, recalled};
use model::cluster::Timestamp;
use model::diff::Topic;
use model::findings::Severity;
use model::history::{Lifetime, Span};
use model::words::{count, plural};

const MOST_ROWS: usize = 25;

/// One finding, with each time that it stood.
#[derive(Clone, PartialEq)]
struct Row {
    latest: Lifetime,
    /// With the latest.
    all: Vec<Lifetime>,
    spans: Vec<Span>,
    length: Option<String>,
}

#[component]
pub fn FindingBars(timeline: Memo<Recalled>) -> impl IntoView {
    let rows = Memo::new(move |_| {
        let timeline = timeline.read();
        let span = |one: &Lifetime| Span { from: one.since, to: one.until.unwrap_or(timeline.recorded.to) };
        let by_key = timeline.findings.iter().cloned().into_group_map_by(|one| one.key.clone());
        let latest = timeline.findings.iter().unique_by(|one| &one.key);
        // What began while we watched tells more than what was always there.
        let latest = latest.sorted_by_key(|one| (!one.is_onset_seen, std::cmp::Reverse(one.severity), one.since));
        let row = |one: &Lifetime| {
            let all = by_key[&one.key].clone();
            Row {
                latest: one.clone(),
                spans: all.iter().map(span).collect(),
                all,
                length: one.say_length(&timeline.gaps),
            }
        };
        latest.map(row).collect_vec()
    });
    let more = move || {
        let (number, at_least) = (rows.read().len().saturating_sub(MOST_ROWS), timeline.read().has_more_findings);
        let lead = if at_least { "At least " } else { "" };
        PageText::from(
            (number > 0).then(|| format!("{lead}{} more are not shown. Zoom in to see them.", count(number))),
        )
    };
    view! {
        <Each items=part(rows, |rows| rows.iter().take(MOST_ROWS).cloned().collect()) key=|row: &Row| row.latest.key.clone() let:row>
            <FindingBar row />
        </Each>
        <Footnote text=more />
    }
}

#[component]
fn FindingBar(row: Memo<Row>) -> impl IntoView {
    let (scale, data) = (expect_context::<Scale>(), use_data());
    let when = move || {
        let Row { latest, spans, length, .. } = row.get();
        let first = if latest.is_onset_seen { "From " } else { "Already at " };
        let end = length.map_or(", still there".to_owned(), |length| format!(", for {length}"));
        let times = (spans.len() > 1).then(|| format!(" ({})", plural(spans.len(), "time")));
        page_text![first, moment_link(data, latest.since, latest.reported), end, times]
    };
    let bar = move |span: Span| {
        let colour = match row.read().latest.severity {
            Severity::Error => "bg-bad-fill",
            Severity::Warning => "bg-stranded",
            Severity::Info => "bg-edge",
        };
        view! {
            <span class=format!("absolute inset-y-0 min-w-1 rounded-xs {colour}") style:left=scale.left(span.from) style:width=scale.width(span) />
        }
    };
    let moment = move |(time, slack)| row.read().all.iter().find_map(|one| one.moment_for(time, slack)).unwrap_or(time);
    let cause = move || Onset::of(data, &row.read().latest).cause;
    view! {
        <div class="time-row border-t border-line pt-2.5" data-kind=part(row, |row| row.latest.kind.clone())>
            <p class="text-xs text-muted">
                <SeverityMark severity=part(row, |row| row.latest.severity) /> " " <Prose text=when />
            </p>
            <div class="grid min-w-0 grid-cols-1 gap-1">
                <Track class="h-2.5" moment=Callback::new(moment)>{move || row.get().spans.into_iter().map(bar).collect_view()}</Track>
                <p><Prose text=part(row, |row| recalled(&row.latest.message)) /></p>
                <Footnote text=cause />
            </div>
        </div>
    }
}

/// A row for each topic, with a mark wherever it has an event.
#[component]
pub fn Marks(timeline: Memo<Recalled>) -> impl IntoView {
    let scale = expect_context::<Scale>();
    let topics = move || {
        let mut times = timeline.read().marks.iter().copied().into_group_map();
        Topic::ALL.into_iter().filter_map(|topic| Some((topic, times.remove(&topic)?))).collect_vec()
    };
    let mark = move |time: Timestamp| view! { <span class="absolute inset-y-0 -ml-0.5 w-1 rounded-full bg-accent" style:left=scale.left(time) /> };
    view! {
        <div class="grid grid-cols-1 gap-1 empty:hidden">
            <Each items=topics key=|(topic, _)| topic.name().to_owned() let:topic>
                <div class="time-row">
                    <span class="text-xs text-muted capitalize">{part(topic, |(topic, _)| topic.name())}</span>
                    <Track class="h-4">{move || topic.get().1.into_iter().map(mark).collect_view()}</Track>
                </div>
            </Each>
        </div>
    }
}
