//! What was held over a range of time, and who holds far more than it uses.

use super::table::DataTable;
use crate::components::prose::Footnote;
use crate::data::{Answered, derive, use_answer, use_data};
use leptos::prelude::*;
use logic::page_text::PageText;
use logic::table::{Cell, Table};
use model::moment::TypedTime;
use model::snapshot::Snapshot;
use model::usage::{Oversized, Usage, UsageKey, say_size};
use model::words::{decimal, duration};
use queries::links;
use queries::routing::params::Range;
use queries::tab::server::RecallUsage;
use std::sync::Arc;

pub const WEEK: TypedTime = TypedTime::Ago { ms: 7 * 86_400_000 };

/// Without a range, of the week up to the moment on screen.
pub fn use_hours(asked: impl Fn() -> (Range, UsageKey) + Send + Sync + 'static) -> Answered<Arc<Usage>> {
    let data = use_data();
    use_answer(move || {
        let (Range { from, to }, by) = asked();
        data.can_travel().then(|| RecallUsage {
            from: from.or(Some(WEEK)),
            to: to.or(data.past_time().map(TypedTime::At)),
            by,
        })
    })
}

#[component]
pub fn OversizedTable(#[prop(into)] rows: Signal<Vec<Oversized>>) -> impl IntoView {
    view! {
        <DataTable label="Services that hold far more than they use" prefix="oversized-" only_with_rows=true table=derive(move |snapshot| table(snapshot, rows.get()))>
            <Footnote text=PageText::from("Sizes are of one instance. The advised one has half as much CPU again as the peak, and a quarter more memory. A burst between two samples, or one that comes less often than the time sampled, is not seen.") />
        </DataTable>
    }
}

fn table(snapshot: &Snapshot, rows: Vec<Oversized>) -> Table {
    let figure = |value: f64| Cell::plain(decimal(value, 1)).valued(value);
    Table::of(snapshot, rows, |_, row: &Oversized| format!("{} {}", row.framework, row.service))
        .name("service", "Service", 12, |_, row| {
            Cell::plain(&row.service).linked(links::service(&row.service, Some(&row.framework)))
        })
        .number("instances", "Instances", 6, move |_, row| figure(row.instances))
        .name("size", "Holds", 9, |_, row| Cell::plain(say_size(row.size)))
        .name("peak", "Peak", 9, |_, row| Cell::plain(say_size(row.peak)))
        .name("advised", "Advised", 9, |_, row| Cell::plain(say_size(row.advised)))
        .number("sampled", "Sampled for", 7, |_, row| {
            Cell::plain(duration(row.sampled_ms)).valued(row.sampled_ms as f64 / 1000.0)
        })
        .number("cpu_hosts", "Hosts of CPU", 7, move |_, row| figure(row.hosts[0]))
        .number("memory_hosts", "Hosts of memory", 8, move |_, row| figure(row.hosts[1]))
        .build()
}
