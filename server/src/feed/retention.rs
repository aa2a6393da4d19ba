//! What to say when a history has been thinned, or has kept what a lower limit would delete.

use itertools::Itertools;
use model::words::{count, duration, plural};
use store::{Limits, Spared, Thinned};

/// "300 moments and 59 events". `None` for nothing.
pub fn say_thinned(Thinned { moments, events, samples }: Thinned) -> Option<String> {
    let parts = [(moments, "moment"), (events, "event"), (samples, "chart sample")];
    let mut parts = parts.into_iter().filter(|&(number, _)| number > 0).map(|(number, noun)| plural(number, noun));
    let last = parts.next_back()?;
    let others = parts.join(", ");
    Some(if others.is_empty() { last } else { format!("{others} and {last}") })
}

pub fn say_spared(asked: Limits, Spared { in_force, too_old, bytes }: &Spared) -> String {
    let mebibytes = |bytes: u64| format!("{} MiB", count(bytes.div_ceil(1 << 20)));
    let by_age = (in_force.keep_ms != asked.keep_ms).then(|| {
        format!(
            "A --history-keep of {} would delete {}, so the history is still kept for {}.",
            duration(asked.keep_ms),
            say_thinned(*too_old).unwrap_or_default(),
            duration(in_force.keep_ms)
        )
    });
    let by_size = (in_force.max_bytes != asked.max_bytes).then(|| {
        format!(
            "A --history-max of {} would delete about {} of the {} that are stored, so the history may still grow to {}.",
            mebibytes(asked.max_bytes),
            mebibytes(bytes.saturating_sub(asked.low_water())),
            mebibytes(*bytes),
            mebibytes(in_force.max_bytes)
        )
    });
    let how = "If you mean to delete that, restart once with --history-trim.".to_owned();
    by_age.into_iter().chain(by_size).chain([how]).join(" ")
}
