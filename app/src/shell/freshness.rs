//! The age of the data.

use crate::data::Data;
use leptos::prelude::*;
use model::snapshot::Origin;
use model::words::{duration, utc};

pub fn freshness(data: Data) -> AnyView {
    let (status, waited) = (data.status.get(), data.since_heard());
    let is_stale = status.fault.is_some() || data.unreachable.read().is_some();
    let moment = status.read_at.map(utc);
    let (colour, text) = match (status.origin, status.age_ms.map(|age| duration(age + waited))) {
        (Origin::Demo, _) => ("bg-accent", format!("Recording of {}", moment.clone().unwrap_or("unknown age".into()))),
        (Origin::File, _) => {
            ("bg-muted", moment.clone().map_or("Saved, time unknown".into(), |at| format!("Saved {at}")))
        }
        (Origin::Live, None) => ("bg-muted", "Not read yet".to_owned()),
        (Origin::Live, Some(age)) if is_stale => ("bg-stranded", format!("Stale: read {age} ago")),
        (Origin::Live, Some(age)) => ("bg-good-fill", format!("Read {age} ago")),
    };
    view! {
        <p class="flex min-w-29 items-center gap-2 whitespace-nowrap text-muted" title=moment>
            <span class=format!("size-2 rounded-full {colour}")></span> {text}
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
