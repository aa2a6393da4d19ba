//! Times as people type them, and the read that each one means.

use crate::cluster::Timestamp;
use crate::words::rfc3339_exact;
use jiff::civil;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

const DAY_MS: i64 = 86_400_000;

/// Which of a server's reads is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Moment {
    #[default]
    Latest,
    /// The demo's recording from just after a failover.
    Failover,
    /// The last recorded read at or before this time.
    Past(TypedTime),
}

/// A time that names no zone is in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TypedTime {
    At(Timestamp),
    Ago {
        ms: i64,
    },
    /// The last time that a clock showed this.
    OfDay {
        ms: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("give a time such as 2026-12-25T03:12:00Z, a time of day in UTC such as 03:12, or a duration ago such as 15m")]
pub struct NotATime;

impl Moment {
    pub fn at(time: Timestamp) -> Self {
        Self::Past(TypedTime::At(time))
    }
}

impl TypedTime {
    /// For a time that was read as UTC, but ended as pages say it, in "UTC+1". An address makes a space of the plus.
    fn in_zone(self, zone: &str) -> Option<Self> {
        let digits = zone.strip_prefix(['+', ' ', '-'])?;
        let (hours, minutes) = digits.split_once(':').unwrap_or((digits, "0"));
        let [hours, minutes] = [(hours, 14), (minutes, 59)]
            .map(|(text, most)| text.parse::<i64>().ok().filter(|part| (0..=most).contains(part)));
        let ahead: i64 = (hours? * 60 + minutes?) * if zone.starts_with('-') { -60_000 } else { 60_000 };
        match self {
            Self::At(time) => Some(Self::At(time - ahead)),
            Self::OfDay { ms } => Some(Self::OfDay { ms: (ms - ahead).rem_euclid(DAY_MS) }),
            Self::Ago { .. } => None,
        }
    }

    pub fn resolve(self, now: Timestamp) -> Timestamp {
        match self {
            Self::At(time) => time,
            Self::Ago { ms } => now.saturating_sub(ms),
            Self::OfDay { ms } => now - now.saturating_sub(ms).rem_euclid(DAY_MS),
        }
    }
}

impl FromStr for TypedTime {
    type Err = NotATime;

    fn from_str(typed: &str) -> Result<Self, NotATime> {
        if let Some((time, zone)) = typed.trim().split_once("UTC").filter(|(_, zone)| !zone.is_empty()) {
            return time.parse::<Self>()?.in_zone(zone).ok_or(NotATime);
        }
        let text = typed.trim().trim_end_matches("UTC").trim_end();
        let ago = || {
            let length = humantime::parse_duration(text.trim_start_matches('-').trim_end_matches("ago").trim_end());
            Some(Self::Ago { ms: length.ok()?.as_millis().try_into().ok()? })
        };
        let with_zone = || text.parse::<jiff::Timestamp>().ok();
        // In an address, the plus sign of an offset arrives as a space.
        let from_address = || text.rsplit_once(' ').and_then(|(time, zone)| format!("{time}+{zone}").parse().ok());
        let in_utc = || Offset::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
        let at = || with_zone().or_else(from_address).or_else(in_utc).map(|time| Self::At(time.as_millisecond()));
        let of_day = || {
            let padded = if text.find(':')? == 1 { format!("0{text}") } else { text.to_owned() };
            // A time with an offset would be read as if it had none.
            let time: civil::Time = padded.trim_end_matches('Z').parse().ok().filter(|_| !text.contains(['+', '-']))?;
            Some(Self::OfDay { ms: time.duration_since(civil::Time::midnight()).as_millis() as i64 })
        };
        at().or_else(of_day).or_else(ago).ok_or(NotATime)
    }
}

impl fmt::Display for TypedTime {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::At(time) => out.write_str(&rfc3339_exact(time)),
            Self::Ago { ms } => {
                let units = [(DAY_MS, "d"), (3_600_000, "h"), (60_000, "m"), (1000, "s")];
                let (size, unit) = units.into_iter().find(|(size, _)| ms % size == 0).unwrap_or((1, "ms"));
                write!(out, "{}{unit}", ms / size)
            }
            Self::OfDay { ms } => write!(out, "{:02}:{:02}:{:02}", ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60),
        }
    }
}

impl FromStr for Moment {
    type Err = NotATime;

    fn from_str(text: &str) -> Result<Self, NotATime> {
        match text {
            "latest" => Ok(Self::Latest),
            "failover" => Ok(Self::Failover),
            time => time.parse().map(Self::Past),
        }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Latest => out.write_str("latest"),
            Self::Failover => out.write_str("failover"),
            Self::Past(time) => time.fmt(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_typing_a_time_means_the_same() {
        let now = "2026-12-25T04:42:00Z".parse::<jiff::Timestamp>().unwrap().as_millisecond();
        let ways = [
            "2026-12-25T03:12:00Z",
            "2026-12-25t05:12:00.000+02:00",
            "2026-12-25T05:12:00 02:00",
            "2026-12-25 03:12",
            " 2026-12-25 03:12:00 UTC ",
            "2026-12-25 04:12:00 UTC+1",
            "2026-12-25 04:12 UTC 1",
            "23:42:00 UTC-3:30",
            "03:12",
            "3:12",
            "03:12:00Z",
            "90m",
            "1h30m",
            "90 min ago",
        ];
        for typed in ways {
            let time: TypedTime = typed.parse().unwrap_or_else(|_| panic!("{typed}"));
            assert_eq!(time.resolve(now), now - 5_400_000, "{typed}");
            assert_eq!(time.to_string().parse(), Ok(time), "{typed}");
        }
        assert_eq!("23:42".parse::<TypedTime>().unwrap().resolve(now), now - 5 * 3_600_000);
        for unclear in ["", "15", "yesterday", "25:00", "03:12+02:00", "12/25/2026", "03:12 UTC+99", "15m UTC+1"] {
            assert_eq!(unclear.parse::<TypedTime>(), Err(NotATime), "{unclear}");
        }
    }
}
