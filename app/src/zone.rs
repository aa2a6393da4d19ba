//! The zone in which pages say times: the reader's, unless they have switched to UTC.

use crate::host;
use leptos::prelude::*;
use model::words::Zone;

pub const READERS: Zone = Zone(|time| host::seconds_ahead_of_utc(time as f64));

thread_local! {
    /// Not in a context, since tables word their cells outside any component.
    static IS_UTC: ArcRwSignal<bool> = ArcRwSignal::new(host::prefers_utc());
}

pub fn is_utc() -> bool {
    IS_UTC.with(ArcRwSignal::get)
}

/// Whatever reads this runs again on a switch.
pub fn zone() -> Zone {
    if is_utc() { Zone::UTC } else { READERS }
}

pub fn switch_zone() {
    let to_utc = !untrack(is_utc);
    host::prefer_utc(to_utc);
    IS_UTC.with(|is_utc| is_utc.set(to_utc));
}
