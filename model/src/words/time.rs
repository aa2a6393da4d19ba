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
    Zone::UTC.minute(time)
}

/// "2026-12-25 06:08:31 UTC".
pub fn utc_exact(time: Timestamp) -> String {
    Zone::UTC.exact(time)
}

/// "2026-12-25T06:08:30Z".
pub fn rfc3339(time: Timestamp) -> Option<String> {
    jiff::Timestamp::from_second(time.div_euclid(1000)).ok().map(|instant| instant.to_string())
}

/// With its milliseconds, so that it names one read.
pub fn rfc3339_exact(time: Timestamp) -> String {
    jiff::Timestamp::from_millisecond(time).map_or_else(|_| time.to_string(), |instant| format!("{instant:.3}"))
}

/// The zone that times are said in. It gives the seconds by which its clocks are ahead of UTC at a moment.
#[derive(Clone, Copy)]
pub struct Zone(pub fn(Timestamp) -> i32);

impl Zone {
    pub const UTC: Self = Self(|_| 0);

    pub fn offset_ms(self, time: Timestamp) -> i64 {
        i64::from(self.0(time)) * 1000
    }

    /// "UTC", "UTC+1" or "UTC-3:30". Abbreviations are ambiguous, and a time that is pasted must not be.
    pub fn name(self, time: Timestamp) -> String {
        let (sign, minutes) = (if self.0(time) < 0 { '-' } else { '+' }, self.0(time).unsigned_abs() / 60);
        match (minutes / 60, minutes % 60) {
            (0, 0) => "UTC".to_owned(),
            (hours, 0) => format!("UTC{sign}{hours}"),
            (hours, minutes) => format!("UTC{sign}{hours}:{minutes:02}"),
        }
    }

    fn on_the_wall(self, time: Timestamp) -> Option<(String, String)> {
        let whole = rfc3339(time.saturating_add(self.offset_ms(time)))?;
        whole.trim_end_matches('Z').split_once('T').map(|(day, clock)| (day.to_owned(), clock.to_owned()))
    }

    /// "2026-12-25 06:08 UTC".
    pub fn minute(self, time: Timestamp) -> String {
        let said = |(day, clock): (String, String)| format!("{day} {clock:.5} {}", self.name(time));
        self.on_the_wall(time).map_or_else(|| "an impossible time".to_owned(), said)
    }

    /// "2026-12-25" and "06:08:31". The second is rounded up, so that the last read before it is not an earlier one.
    pub fn day_and_clock(self, time: Timestamp) -> (String, String) {
        self.on_the_wall(time.saturating_add(999)).unwrap_or_default()
    }

    /// "2026-12-25 06:08:31 UTC".
    pub fn exact(self, time: Timestamp) -> String {
        let (day, clock) = self.day_and_clock(time);
        format!("{day} {clock} {}", self.name(time))
    }

    /// "06:08:31 UTC", with the day unless that is the day of `now`.
    pub fn clock(self, time: Timestamp, now: Option<Timestamp>) -> String {
        match self.day_and_clock(time) {
            (day, clock) if now.is_some_and(|now| self.day_and_clock(now).0 == day) => {
                format!("{clock} {}", self.name(time))
            }
            _ => self.exact(time),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_names_its_offset() {
        let time = 1_606_260_600_000;
        assert_eq!(Zone::UTC.minute(time), "2020-11-24 23:30 UTC");
        assert_eq!(Zone(|_| 3600).exact(time), "2020-11-25 00:30:00 UTC+1");
        assert_eq!(Zone(|_| -12_600).clock(time, Some(time)), "20:00:00 UTC-3:30");
    }

    #[test]
    fn future_and_past_read_differently() {
        assert_eq!(when(86_390_000, Some(0)), "in 24 h");
        assert_eq!(when(0, Some(300_000)), "5 min ago");
        assert_eq!(when(1_606_232_317_000, None), "2020-11-24 15:38 UTC");
    }
}
