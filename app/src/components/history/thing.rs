//! The last day of one role, framework or agent.

use super::charts::Charts;
use super::events::{EventList, event_rows};
use super::scale::{Recalled, Ruler, provide_scale, timeline_of};
use crate::components::flow::Present;
use crate::components::layout::Card;
use crate::components::links::Link;
use crate::data::use_answer;
use crate::data::{show, use_data};
use itertools::Itertools;
use leptos::prelude::*;
use logic::chart::{self, Unit};
use model::cluster::{CPUS, MEM};
use model::words::Thing;
use queries::routing::params::Range;
use queries::routing::{Destination, Page};

const MOST_EVENTS: usize = 6;

/// It goes last on its page, because it arrives later than the rest and would push that down.
#[component]
pub fn HistoryOf(#[prop(into)] thing: Signal<Thing>) -> impl IntoView {
    let data = use_data();
    let timeline = use_answer(move || timeline_of(Range::last_day(data.past_time()), Some(thing.get())));
    let worth_drawing = move || timeline.latest().filter(|timeline| timeline.times.len() > 1);
    view! { <Present value=worth_drawing let:timeline><History timeline /></Present> }
}

#[component]
fn History(timeline: Memo<Recalled>) -> impl IntoView {
    provide_scale(timeline);
    let data = use_data();
    let charts = show(move |snapshot| {
        let title = |unit| match unit {
            Unit::Amount(name) => snapshot.cluster.title_of(name).into(),
            Unit::PerMinute => "Offers".into(),
            Unit::Percent | Unit::Count => "Allocated".into(),
        };
        let timeline = timeline.read();
        let of_series = |series| [CPUS, MEM].into_iter().flat_map(move |name| chart::of_thing(series, name, title));
        timeline.series.iter().flat_map(of_series).unique_by(|chart| chart.key.clone()).collect_vec()
    });
    let rows = move || event_rows(data, timeline.read().events.iter()).into_iter().take(MOST_EVENTS).collect_vec();
    let all =
        || view! { <Link class="action print:hidden" to=Destination::from(Page::Timeline)>"The whole timeline"</Link> };
    view! { <Card title="History" aside=all><Ruler /> <Charts charts /> <EventList rows /></Card> }
}
