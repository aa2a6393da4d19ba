//! Who held what over a range of time.

use crate::components::controls::{Select, option};
use crate::components::flow::{Present, When, part};
use crate::components::hours::{OversizedTable, WEEK, use_hours};
use crate::components::layout::{Awaited, Card};
use crate::components::links::{Chip, Tabs};
use crate::components::prose::{Footnote, Paragraph};
use crate::components::table::DataTable;
use crate::data::{derive, use_data};
use crate::router::reveal;
use crate::router::{use_params, use_router};
use crate::zone::zone;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::{Bar, Paint};
use logic::page_text::PageText;
use logic::table::{Cell, Table};
use model::moment::TypedTime;
use model::snapshot::Snapshot;
use model::status::Origin;
use model::usage::{Usage, UsageKey, UsageLine, say_hours};
use model::words::decimal;
use queries::links;
use queries::routing::params::{Range, Summed};
use queries::routing::{Destination, Page};
use std::sync::Arc;

const TITLE: &str = "Who used what";
const RANGES: [(&str, i64); 4] = [("Hour", 1), ("Day", 24), ("7 days", 168), ("30 days", 720)];

#[component]
pub fn OverTime() -> impl IntoView {
    let (data, range, summed) = (use_data(), use_params::<Range>(), use_params::<Summed>());
    let by = Memo::new(move |_| summed.get().sum.unwrap_or(UsageKey::Service));
    let hours = use_hours(move || (range.get(), by.get()));
    let is_asked = move || summed.read().sum.is_some() || range.get() != Range::default();
    let awaited = move || view! { <Card title=TITLE><Awaited answer=hours what="Adding up the history…" /></Card> };
    view! {
        <When holds=move || data.can_travel()>
            <div class="grid scroll-mt-20 grid-cols-1 gap-4.5" data-reveal=move || is_asked().then_some("")>
                <Present value=move || hours.latest() fallback=awaited let:usage><Hours usage range by /></Present>
            </div>
        </When>
    }
}

#[component]
fn Hours(usage: Memo<Arc<Usage>>, range: Memo<Range>, by: Memo<UsageKey>) -> impl IntoView {
    let (router, status) = (use_router(), use_data().status);
    // It comes after the rest of the page, and its place is known only now.
    request_animation_frame(reveal);
    let controls = move || {
        let options = move || {
            let labels = usage.read().label_keys.iter().cloned().map(UsageKey::Label).collect_vec();
            let all = [UsageKey::Service, UsageKey::Framework, UsageKey::Role]
                .into_iter()
                .chain(labels)
                .chain([by.get()])
                .unique();
            all.map(|key| option(key.to_string(), format!("by {}", key.to_string().replacen(':', " ", 1))))
                .collect_vec()
        };
        view! {
            <Tabs label="Range" tabs=move || ranges(&range.read()) />
            <Select label="Sum by" options chosen=move || by.read().to_string() on_change=move |key: String| router.go(Destination::here(Summed { sum: key.parse().ok() })) />
        }
    };
    let limits = move || {
        let usage = usage.read();
        let span = format!("This is from {} to {}.", zone().minute(usage.span.from), zone().minute(usage.span.to));
        let unsampled = (!usage.is_sampled() && status.read().origin == Origin::Live)
            .then(|| "Real use is recorded by a server that has --history and --agent-networks.".to_owned());
        PageText::from([span].into_iter().chain(usage.limits()).chain(unsampled).join(" "))
    };
    view! {
        <DataTable label=TITLE prefix="hours-" controls table=derive(move |snapshot| table(snapshot, &usage.read()))>
            <Paragraph text=part(usage, |usage| PageText::from(usage.sizing.summary())) />
            <Footnote text=limits />
        </DataTable>
        <OversizedTable rows=part(usage, |usage| usage.sizing.oversized.clone()) />
    }
}

fn ranges(asked: &Range) -> Vec<Chip> {
    let tab = |(name, hours): (&str, i64)| {
        let range = Range { from: Some(TypedTime::Ago { ms: hours * 3_600_000 }), to: None };
        let is_chosen = range == *asked || (range.from == Some(WEEK) && *asked == Range::default());
        Chip::new(name, name, Destination::here(range), is_chosen)
    };
    RANGES.into_iter().map(tab).collect()
}

fn table(snapshot: &Snapshot, usage: &Usage) -> Table {
    let (by, largest) = (usage.by.clone(), usage.lines.first().map_or(0.0, |line| line.allocated.cpu));
    let hours = |value: f64| Cell::plain(say_hours(value)).valued(value);
    let change = |at: usize| {
        move |_: &Snapshot, line: &UsageLine| {
            line.change[at].into_iter().fold(Cell::plain(line.say_change(at)), Cell::valued)
        }
    };
    let percent = |value: Option<f64>| {
        value.map_or_else(Cell::unknown, |value| Cell::plain(decimal(value, 0) + "%").valued(value))
    };
    Table::of(snapshot, usage.lines.clone(), |_, line: &UsageLine| format!("{:?} {}", line.framework, line.name))
        .name("name", "Name", 9, move |_, line| name(&by, line))
        .name("framework", "Framework", 8, |_, line| Cell::plain(line.framework.clone().unwrap_or_default()))
        .not_on_phones()
        .only_if(usage.by == UsageKey::Service)
        .picture("share", "CPU held", 8, move |_, line| {
            Cell::default()
                .with_bar(Bar::new([(Paint::Allocated, (1000.0 * line.allocated.cpu / largest) as i64)], 1000))
        })
        .not_on_phones()
        .number("cpu_hours", "CPU-hours", 6, move |_, line| hours(line.allocated.cpu))
        .number("cpu_change", "CPU change", 6, change(0))
        .only_if(usage.is_compared())
        .number("gib_hours", "GiB-hours", 6, move |_, line| hours(line.allocated.gib))
        .number("memory_change", "Memory change", 7, change(1))
        .only_if(usage.is_compared())
        .number("cpu_used", "CPU used", 6, move |_, line| percent(line.used_percent()[0]))
        .only_if(usage.is_sampled())
        .number("memory_used", "Memory used", 7, move |_, line| percent(line.used_percent()[1]))
        .only_if(usage.is_sampled())
        .number("sampled", "Sampled", 6, move |_, line| percent(Some(100.0 * line.sampled_share)))
        .only_if(usage.is_sampled())
        .when_empty(if usage.observed_ms > 0 {
            "Nothing was held in this range."
        } else {
            "Nothing was observed in this range."
        })
        .build()
}

fn name(by: &UsageKey, line: &UsageLine) -> Cell {
    let to = match by {
        _ if !line.is_named => return Cell::muted(&line.name),
        UsageKey::Service => links::service(&line.name, line.framework.as_deref()),
        UsageKey::Framework => Page::Framework(line.name.clone()).into(),
        UsageKey::Role => Page::Role(line.name.clone()).into(),
        UsageKey::Label(key) => links::filtered(Page::Services, format!("{key}:{}", line.name)),
    };
    Cell::plain(&line.name).linked(to)
}
