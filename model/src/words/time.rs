use crate::cluster::Timestamp;

/// "45 s", "12 min", "24 h", "3 days".
pub fn duration(milliseconds: i64) -> String {
    let seconds = milliseconds.unsigned_abs() / 1000;
    let rounded = |unit: u64| (seconds + unit / 2) / unit;
    match seconds {
        0..90 => format!("{seconds} s"),
        90..5400 => format!("{} min", rounded(60)),
        5400..172_800 => format!("{} h", rounded(3600)),
        _ => format!("{} days", super::count(rounded(86_400))),
    }
}

/// "5 min ago" or "in 24 h". Without a clock, the date.
pub fn when(time: Timestamp, now: Option<Timestamp>) -> String {
    match now.map(|now| time.saturating_sub(now)) {
        None => utc(time),
        Some(ahead @ 1000..) => format!("in {}", duration(ahead)),
        Some(behind) => format!("{} ago", duration(behind)),
    }
}

/// "2026-12-25 06:08 UTC".
pub fn utc(time: Timestamp) -> String {
    let Ok(instant) = jiff::Timestamp::from_millisecond(time) else {
        return "an impossible time".to_owned();
    };
    let at = jiff::tz::Offset::UTC.to_datetime(instant);
    format!("{}-{:02}-{:02} {:02}:{:02} UTC", at.year(), at.month(), at.day(), at.hour(), at.minute())
}

/// "2026-12-25T06:08:30Z".
pub fn rfc3339(time: Timestamp) -> Option<String> {
    jiff::Timestamp::from_second(time.div_euclid(1000)).ok().map(|instant| instant.to_string())
}

/// With its milliseconds, so that it names one read.
pub fn rfc3339_exact(time: Timestamp) -> String {
    jiff::Timestamp::from_millisecond(time).map_or_else(|_| time.to_string(), |instant| format!("{instant:.3}"))
}

/// "2026-12-25" and "06:08:31". The second is rounded up, so that the last read before it is not an earlier one.
pub fn day_and_clock(time: Timestamp) -> (String, String) {
    let whole = rfc3339(time.saturating_add(999)).unwrap_or_default();
    let (day, clock) = whole.trim_end_matches('Z').split_once('T').unwrap_or_default();
    (day.to_owned(), clock.to_owned())
}

/// "2026-12-25 06:08:31 UTC".
pub fn utc_exact(time: Timestamp) -> String {
    let (day, clock) = day_and_clock(time);
    format!("{day} {clock} UTC")
}

/// "06:08:31 UTC", with the day unless that is the day of `now`.
pub fn clock(time: Timestamp, now: Option<Timestamp>) -> String {
    match day_and_clock(time) {
        (day, clock) if now.is_some_and(|now| day_and_clock(now).0 == day) => format!("{clock} UTC"),
        _ => utc_exact(time),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn future_and_past_read_differently() {
        assert_eq!(when(86_390_000, Some(0)), "in 24 h");
        assert_eq!(when(0, Some(300_000)), "5 min ago");
        assert_eq!(when(1_606_232_317_000, None), "2020-11-24 15:38 UTC");
    }
}
