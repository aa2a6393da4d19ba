//! The time axis that all rows of a timeline share.

use model::cluster::Timestamp;
use model::history::{Span, Timeline};
use model::words::Zone;

const MOST_TICKS: i64 = 6;
const DAY_S: i64 = 86_400;
const STEPS_S: [i64; 16] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 10_800, 21_600, 43_200];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    pub range: Span,
    pub times: Vec<Timestamp>,
    /// In order, with the times before the first read and after the last.
    pub unobserved: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub time: Timestamp,
    pub label: String,
}

impl Axis {
    pub fn of(timeline: &Timeline) -> Self {
        let Timeline { range, recorded, .. } = *timeline;
        let (before, after) = (Span { from: range.from, to: recorded.from }, Span { from: recorded.to, to: range.to });
        let spans = [before].into_iter().chain(timeline.gaps.iter().copied()).chain([after]);
        Self {
            range,
            times: timeline.times.clone(),
            unobserved: spans.filter(|span| span.overlap(range) > 0).collect(),
        }
    }

    /// From 0 at the left edge to 1 at the right.
    pub fn fraction(&self, time: Timestamp) -> f64 {
        (time.saturating_sub(self.range.from) as f64 / self.range.length().max(1) as f64).clamp(0.0, 1.0)
    }

    pub fn time_at(&self, fraction: f64) -> Timestamp {
        self.range.from.saturating_add((self.range.length() as f64 * fraction.clamp(0.0, 1.0)) as i64)
    }

    /// Which of the times has the values that hold at this one. `None` if it was not observed.
    pub fn place_of(&self, time: Timestamp) -> Option<usize> {
        let is_observed = !self.unobserved.iter().any(|span| span.from < time && time < span.to);
        self.times.partition_point(|&one| one <= time).checked_sub(1).filter(|_| is_observed)
    }

    /// The read so many places from the one that holds at a time.
    pub fn step(&self, time: Timestamp, by: isize) -> Timestamp {
        let place = self.times.partition_point(|&one| one <= time).saturating_sub(1).saturating_add_signed(by);
        self.times.get(place).or(self.times.last()).map_or(time, |&time| time.max(self.range.from))
    }

    /// At times that are round in the zone.
    pub fn ticks(&self, zone: Zone) -> Vec<Tick> {
        let least = self.range.length() / 1000 / MOST_TICKS + 1;
        let step = STEPS_S.into_iter().find(|&step| step >= least).unwrap_or((least / DAY_S + 1) * DAY_S);
        let ahead = zone.offset_ms(self.range.to);
        let tick = |number: i64| {
            let time = number * step * 1000 - ahead;
            let (day, clock) = zone.day_and_clock(time);
            let label = match step {
                ..60 => clock,
                _ if number * step % DAY_S == 0 => day,
                _ => clock.chars().take(5).collect(),
            };
            Tick { time, label }
        };
        let [first, last] =
            [self.range.from, self.range.to].map(|time| time.saturating_add(ahead).div_euclid(step * 1000));
        // A label starts at its tick, so one at the very end would be cut off.
        (first + 1..=last).map(tick).filter(|tick| self.fraction(tick.time) < 0.93).collect()
    }
}
