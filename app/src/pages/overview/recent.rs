//! The last day, if the source has a history.

use crate::components::flow::Present;
use crate::components::flow::When;
use crate::components::history::{CapacityCharts, EventList, Recalled, event_rows, timeline_of};
use crate::components::layout::{Card, Columns};
use crate::components::links::Link;
use crate::components::prose::Footnote;
use crate::data::use_answer;
use crate::data::use_data;
use crate::zone::zone;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text::PageText;
use logic::source::Source;
use model::diff::Topic;
use model::moment::Moment;
use queries::routing::params::Range;
use queries::routing::{Destination, Page};

const MOST_EVENTS: usize = 6;

#[component]
pub fn Recent() -> impl IntoView {
    let data = use_data();
    let timeline = use_answer(move || timeline_of(Range::last_day(data.past_time()), None));
    // The demo's second recording is not in its history.
    let is_in_it = move || data.source.get() != Source::Server(Moment::Failover);
    let worth_drawing = move || timeline.latest().filter(|timeline| timeline.times.len() > 1 && is_in_it());
    view! { <Present value=worth_drawing let:timeline><LastDay timeline /></Present> }
}

#[component]
fn LastDay(timeline: Memo<Recalled>) -> impl IntoView {
    let data = use_data();
    let rows = Memo::new(move |_| {
        let timeline = timeline.read();
        let changes = timeline.events.iter().filter(|event| event.topic != Topic::Findings);
        event_rows(data, changes).into_iter().take(MOST_EVENTS).collect_vec()
    });
    let none = move || {
        let since = zone().minute(timeline.read().range.from);
        PageText::from(rows.read().is_empty().then(|| format!("No change has been recorded since {since}.")))
    };
    let all =
        || view! { <Link class="action print:hidden" to=Destination::from(Page::Timeline)>"The whole timeline"</Link> };
    view! {
        <Columns>
            <Card title="Trend" aside=all><CapacityCharts timeline /> <Footnote text=none /></Card>
            <When holds=move || !rows.read().is_empty()><Card title="Recent events"><EventList rows /></Card></When>
        </Columns>
    }
}
