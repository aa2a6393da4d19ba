//! The age of the data.

use crate::data::Data;
use leptos::prelude::*;
use model::status::{Origin, PartState};
use model::words::{duration, utc};

pub fn freshness(data: Data) -> AnyView {
    let (status, waited) = (data.status.get(), data.since_heard());
    let has_failed_part = status.other_parts.iter().any(|part| matches!(part.state, PartState::Failed { .. }));
    let is_stale = status.fault.is_some() || data.unreachable.read().is_some();
    // Nearly every page counts tasks, and none shows anything else that is read less often.
    let tasks = status.other_parts.iter().find(|part| part.name == "tasks").map(|part| match part.state {
        PartState::Coming => ", tasks to come".to_owned(),
        PartState::Older { age_ms } | PartState::Failed { age_ms: Some(age_ms), .. } => {
            format!(", tasks {} ago", duration(age_ms + waited))
        }
        PartState::Failed { age_ms: None, .. } => ", without tasks".to_owned(),
    });
    let tasks = tasks.unwrap_or_default();
    let moment = status.read_at.map(utc);
    let (colour, text) = match (status.origin, status.age_ms.map(|age| duration(age + waited))) {
        (Origin::Demo, _) => ("bg-accent", format!("Recording of {}", moment.clone().unwrap_or("unknown age".into()))),
        (Origin::File, _) => {
            ("bg-muted", moment.clone().map_or("Saved, time unknown".into(), |at| format!("Saved {at}")))
        }
        (Origin::Live, None) => ("bg-muted", "Not read yet".to_owned()),
        (Origin::Live, Some(age)) if is_stale => ("bg-stranded", format!("Stale: read {age} ago{tasks}")),
        (Origin::Live, Some(age)) if has_failed_part => ("bg-stranded", format!("Partly stale: read {age} ago{tasks}")),
        (Origin::Live, Some(age)) => ("bg-good-fill", format!("Read {age} ago{tasks}")),
    };
    view! {
        <p class="flex min-w-29 items-center gap-2 text-muted" title=moment>
            <span class=format!("size-2 shrink-0 rounded-full {colour}")></span> {text}
        </p>
    }
    .into_any()
}

/// "Trying again in 5 s."
pub fn next_try(data: Data) -> String {
    match data.status.read().next_read_ms.map(|wait| wait - data.since_heard()) {
        Some(wait @ 1000..) => format!("Trying again in {}.", duration(wait)),
        Some(_) => "Trying again now.".to_owned(),
        None => String::new(),
    }
}
