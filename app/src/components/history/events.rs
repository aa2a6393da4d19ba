//! Events as a list.

use super::onset::moment_link;
use crate::components::flow::{Each, part};
use crate::components::prose::Prose;
use crate::data::Data;
use crate::zone::zone;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, muted, recalled};
use model::diff::Topic;
use model::history::{Event, Repeated, grouped};
use model::words::plural;

#[derive(Clone, PartialEq)]
pub struct EventRow {
    key: String,
    time: PageText,
    topic: Topic,
    message: PageText,
}

/// Takes them latest first. Like events make one row.
pub fn event_rows<'a>(data: Data, events: impl Iterator<Item = &'a Event>) -> Vec<EventRow> {
    let row = |Repeated { likeness, latest, times, first }| {
        let since = zone().clock(first, Some(latest.time));
        let repeats = (times > 1).then(|| muted(format!(" ({} like this since {since})", plural(times, "event"))));
        EventRow {
            key: format!("{likeness} {:?}", latest.things.first()),
            time: moment_link(data, latest.time, latest.time),
            topic: latest.topic,
            message: page_text![recalled(&latest.message), repeats],
        }
    };
    grouped(events.cloned()).into_iter().map(row).collect()
}

#[component]
pub fn EventList(#[prop(into)] rows: Signal<Vec<EventRow>>) -> impl IntoView {
    view! {
        <ul class="empty:hidden">
            <Each items=rows key=|row| row.key.clone() let:row>
                <li class="time-row border-t border-line py-2 last:pb-0" data-topic=part(row, |row| row.topic.name())>
                    <p class="flex items-baseline justify-between gap-2 text-xs text-muted tabular-nums">
                        <span><Prose text=part(row, |row| row.time.clone()) /></span> " " {part(row, |row| row.topic.name())}
                    </p>
                    <p><Prose text=part(row, |row| row.message.clone()) /></p>
                </li>
            </Each>
        </ul>
    }
}
