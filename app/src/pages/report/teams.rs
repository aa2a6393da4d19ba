//! What each team held over the last week, and what of that was not used.

use crate::components::bars::{BarRow, BarRows};
use crate::components::flow::{Present, part};
use crate::components::hours::{OversizedTable, use_hours};
use crate::components::layout::Card;
use crate::components::links::Link;
use crate::components::prose::{Footnote, Paragraph};
use crate::router::use_params;
use leptos::prelude::*;
use logic::look::{Bar, Paint};
use logic::page_text::{PageText, muted};
use model::services::USUAL_TEAM_KEY;
use model::usage::{Usage, UsageKey, UsageLine, say_hours};
use model::words::{decimal, duration};
use queries::routing::params::{Range, Summed, Team};
use queries::routing::{Destination, Page};
use std::sync::Arc;

const MOST_ROWS: usize = 6;

#[component]
pub fn Teams() -> impl IntoView {
    let team = use_params::<Team>();
    let by = move || UsageKey::Label(team.get().team.unwrap_or(USUAL_TEAM_KEY.to_owned()));
    let hours = use_hours(move || (Range::default(), by()));
    let worth_telling = move || {
        hours.latest().filter(|usage| usage.lines.iter().any(|line| line.is_named) || usage.sizing.summary().is_some())
    };
    view! {
    <Present value=worth_telling let:usage><Told usage /></Present> }
}

#[component]
fn Told(usage: Memo<Arc<Usage>>) -> impl IntoView {
    let aside = move || {
        let to = part(usage, |usage| Destination::from(Page::Allocations.with(Summed { sum: Some(usage.by.clone()) })));
        view! { <Link class="action print:hidden" to>"Who used what"</Link> }
    };
    view! {
        <Card title=part(usage, |usage| format!("What each team held in {}", duration(usage.span.length()))) aside>
                <BarRows rows=part(usage, |usage| usage.lines.iter().take(MOST_ROWS).map(|line| row(usage, line)).collect::<Vec<_>>()) />
                <Paragraph text=part(usage, |usage| PageText::from(usage.sizing.summary())) />
                <Footnote text=part(usage, |usage| PageText::from(usage.limits().join(" "))) />
            </Card>
            <OversizedTable rows=part(usage, |usage| usage.sizing.oversized.iter().take(MOST_ROWS).cloned().collect::<Vec<_>>()) />
    }
}

fn row(usage: &Usage, line: &UsageLine) -> BarRow {
    let change = line.earlier.map(|_| format!(" ({})", line.say_change(0))).unwrap_or_default();
    let used = line.used_percent()[0].map(|used| format!(", {}% used", decimal(used, 0))).unwrap_or_default();
    BarRow {
        key: line.name.clone(),
        name: if line.is_named { line.name.clone().into() } else { muted(&line.name) },
        bar: Bar::new([(Paint::Allocated, (1000.0 * line.allocated.cpu / usage.total.cpu) as i64)], 1000),
        figures: format!(
            "{} CPU-hours{change}{used} · {} GiB-hours",
            say_hours(line.allocated.cpu),
            say_hours(line.allocated.gib)
        )
        .into(),
    }
}
