//! One framework's offers over the last minutes.

use super::bars::Legend;
use super::colours;
use super::flow::{Each, When, part};
use super::layout::{Card, Facts};
use super::prose::Footnote;
use crate::data::Derived;
use leptos::prelude::*;
use logic::look::Paint;
use logic::page_text::{PageSpan, PageText, prose};
use model::cluster::{Framework, FrameworkId, Part, Timestamp};
use model::flow::{KEPT_MS, Slot, facts, say_rate};
use model::snapshot::Snapshot;
use model::words::{duration, when};

const PAINTS: [Paint; 5] = [Paint::Accepted, Paint::Declined, Paint::Rescinded, Paint::Unanswered, Paint::Unobserved];

#[derive(Clone, Default, PartialEq)]
struct Chart {
    columns: Vec<Column>,
    /// The rate that a full column stands for.
    top: f64,
}

#[derive(Clone, PartialEq)]
struct Column {
    from: Timestamp,
    in_words: String,
    /// From the bottom up, each as a part of the full height.
    parts: Vec<(Paint, f64)>,
}

#[component]
pub fn OfferFlow(framework: Derived<FrameworkId>) -> impl IntoView {
    let chart =
        framework.show(|snapshot, id| chart(&snapshot.report.flow.slots(**id, snapshot.read_at), snapshot.read_at));
    let figures = framework.show(|snapshot, id| {
        let all = facts(&snapshot.cluster, &snapshot.report.flow, **id, snapshot.read_at).into_iter();
        all.map(|(name, value)| (name, prose(snapshot, value))).collect::<Vec<_>>()
    });
    view! {
        <Card title="Offers">
            <div class="flex flex-wrap gap-x-8 gap-y-3">
                <div class="min-w-0 flex-1 basis-80"><Facts facts=figures /></div>
                <When holds=move || !chart.read().columns.is_empty()><ChartView chart /></When>
            </div>
            <Footnote text=framework.show(|snapshot, id| limits(snapshot, **id)) />
        </Card>
    }
}

#[component]
fn ChartView(chart: Memo<Chart>) -> impl IntoView {
    let scale = move || match chart.read().top {
        0.0 => "No offers".to_owned(),
        top => format!("Up to {} a minute", say_rate(top)),
    };
    view! {
        <figure class="grid min-w-0 flex-1 basis-80 content-start gap-1.5 text-xs text-muted">
            <div class="flex h-16 gap-0.5 border-b border-edge" role="img" aria-label=move || format!("Offers over time. {}.", scale())>
                <Each items=part(chart, |chart| chart.columns.clone()) key=|column| column.from.to_string() let:column>
                    <div class="flex flex-1 flex-col-reverse" title=part(column, |column| column.in_words.clone())>
                        {move || column.get().parts.into_iter().map(segment).collect_view()}
                    </div>
                </Each>
            </div>
            <figcaption class="flex justify-between gap-2">
                <span>{format!("{} ago", duration(KEPT_MS))}</span> <span>{scale}</span> <span>"now"</span>
            </figcaption>
            <Legend paints=PAINTS.to_vec() />
        </figure>
    }
}

fn segment((paint, height): (Paint, f64)) -> impl IntoView {
    view! { <span class=format!("min-h-px {}", colours::of_paint(paint)) style:height=format!("{}%", (height * 100.0).round()) /> }
}

/// An offer can be answered in a later column than it was sent in.
fn chart(slots: &[Slot], now: Option<Timestamp>) -> Chart {
    let parts = |slot: &Slot| {
        let rates = slot.per_minute?;
        let unanswered = (rates.sent - rates.accepted - rates.declined - rates.rescinded).max(0.0);
        Some([rates.accepted, rates.declined, rates.rescinded, unanswered])
    };
    let top = slots.iter().filter_map(parts).map(|parts| parts.iter().sum()).fold(0.0, f64::max);
    let column = |slot: &Slot| {
        let rates = slot.per_minute.map(|rates| rates.named().map(|(name, rate)| format!("{} {name}", say_rate(rate))));
        let said = rates.map_or("not observed".to_owned(), |rates| format!("{} a minute", rates.join(", ")));
        let parts = match parts(slot) {
            Some(parts) => PAINTS
                .into_iter()
                .zip(parts)
                .filter(|&(_, rate)| rate > 0.01)
                .map(|(paint, rate)| (paint, rate / top))
                .collect(),
            None => vec![(Paint::Unobserved, 1.0)],
        };
        Column { from: slot.from, in_words: format!("{}: {said}", when(slot.from, now)), parts }
    };
    Chart { columns: slots.iter().map(column).collect(), top }
}

fn limits(Snapshot { cluster, report, .. }: &Snapshot, id: FrameworkId) -> PageText {
    match cluster.coverage.why_missing(Part::OfferFlow) {
        Some(why) => format!("The flow of offers is unknown: {why}.").into(),
        None if report.flow.watched_since.is_none() => {
            "This source is a single snapshot, so it has no rates or ages.".into()
        }
        None if cluster.frameworks[id].subscriptions.len() > 1 => {
            "Mesos counts its offers in all of its roles together.".into()
        }
        None => PageText::default(),
    }
}

/// A link to the scheduler's own pages, if it has any.
pub fn own_pages(framework: &Framework, label: &str) -> Option<PageText> {
    Some(PageSpan::Outside { label: label.to_owned(), address: framework.web_ui.clone()? }.into())
}
