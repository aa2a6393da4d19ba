//! The age of the data.

use crate::components::controls::Button;
use crate::components::flow::When;
use crate::components::flow::part;
use crate::components::links::Link;
use crate::data::{Data, Polling, use_data};
use crate::zone::{READERS, is_utc, switch_zone, zone};
use leptos::prelude::*;
use model::status::{Following, Origin, PartState, Status};
use model::words::Zone;
use model::words::duration;
use queries::routing::{Destination, Page};

#[derive(Clone, PartialEq)]
struct Age {
    colour: &'static str,
    text: String,
}

/// It is not drawn for a reader whose zone is UTC.
#[component]
pub fn ZoneSwitch() -> impl IntoView {
    let now = js_sys::Date::now() as i64;
    let label = move || format!("Show times in {}", if is_utc() { READERS } else { Zone::UTC }.name(now));
    (READERS.offset_ms(now) != 0).then(|| view! { <Button class="action" on_click=switch_zone>{label}</Button> })
}

#[component]
pub fn Freshness() -> impl IntoView {
    let (data, polling) = (use_data(), expect_context::<Polling>());
    let age = Memo::new(move |_| age(&data.status.get(), data.since_heard(), polling.fault.read().is_some()));
    view! {
        <p class="flex min-w-29 items-center gap-2 text-muted" title=move || explanation(&data.status.read())>
            <span class=part(age, |age| format!("size-2 shrink-0 rounded-full {}", age.colour))></span>
            <span>{part(age, |age| age.text.clone())}</span>
            <When holds=move || matches!(data.status.read().following, Some(Following::Polled { .. }))>
                <Link class="text-xs print:hidden" to=Destination::from(Page::Master)>"Why?"</Link>
            </When>
        </p>
    }
}

fn explanation(status: &Status) -> Option<String> {
    let time = zone().minute(status.read_at?);
    Some(if let Some(Following::Polled { why }) = &status.following {
        format!("{time}. Tasks are polled, because {why}.")
    } else {
        time
    })
}

/// `waited` is the time since the status came.
fn age(status: &Status, waited: i64, has_server_fault: bool) -> Age {
    let has_failed_part = status.other_parts.iter().any(|part| matches!(part.state, PartState::Failed { .. }));
    let is_stale = status.fault.is_some() || has_server_fault;
    // Nearly every page counts tasks, and none shows anything else that is read less often.
    let tasks = status.other_parts.iter().find(|part| part.name == "tasks").map(|part| match part.state {
        PartState::Coming => ", tasks to come".to_owned(),
        PartState::Older { age_ms } | PartState::Failed { age_ms: Some(age_ms), .. } => {
            format!(", tasks {} ago", duration(age_ms + waited))
        }
        PartState::Failed { age_ms: None, .. } => ", without tasks".to_owned(),
    });
    let tasks = match (&status.following, tasks) {
        (Some(Following::Live), None) if !is_stale => Some(", tasks live".to_owned()),
        (Some(Following::Polled { .. }), None) if !is_stale => Some(", tasks polled".to_owned()),
        (_, tasks) => tasks,
    };
    let (tasks, moment) = (tasks.unwrap_or_default(), status.read_at.map(|time| zone().minute(time)));
    let (colour, text) = match (status.origin, status.age_ms.map(|age| duration(age + waited))) {
        _ if status.neighbours.is_some() => {
            ("bg-stranded", format!("As of {}", zone().exact(status.read_at.unwrap_or(0))))
        }
        (Origin::Demo, _) => ("bg-accent", format!("Recording of {}", moment.unwrap_or("unknown age".into()))),
        (Origin::File, _) => ("bg-muted", moment.map_or("Saved, time unknown".into(), |at| format!("Saved {at}"))),
        (Origin::Live, None) => ("bg-muted", "Not read yet".to_owned()),
        (Origin::Live, Some(age)) if is_stale => ("bg-stranded", format!("Stale: read {age} ago{tasks}")),
        (Origin::Live, Some(age)) if has_failed_part => ("bg-stranded", format!("Partly stale: read {age} ago{tasks}")),
        (Origin::Live, Some(age)) => ("bg-good-fill", format!("Read {age} ago{tasks}")),
    };
    Age { colour, text }
}

/// "Trying again in 5 s."
pub fn next_try(data: Data) -> String {
    match data.status.get().next_read_ms.map(|wait| wait - data.since_heard()) {
        Some(wait @ 1000..) => format!("Trying again in {}.", duration(wait)),
        Some(_) => "Trying again now.".to_owned(),
        None => String::new(),
    }
}
