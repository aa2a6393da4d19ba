//! One framework's offers over the last minutes.

use crate::cluster::{OfferCounts, Timestamp};
use crate::words::duration;
use serde::{Deserialize, Serialize};
use std::fmt;

/// How far back counts are kept.
pub const KEPT_MS: i64 = 300_000;
/// Reads that are closer together make one step.
const STEP_MS: i64 = 15_000;
const MINUTE_MS: i64 = 60_000;
/// A shorter time tells nothing of a rate.
const SHORTEST_SPAN_MS: i64 = 3_000;

/// It holds moments and no ages, and so stays the same while nothing happens.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    /// The first read that showed the framework.
    pub(super) seen_since: Option<Timestamp>,
    /// The first read of its counters.
    pub(super) counted_since: Option<Timestamp>,
    /// The last read that showed a new offer.
    pub(super) last_offer: Option<Timestamp>,
    /// The read that first showed its oldest outstanding offer.
    pub(super) oldest_offer: Option<Timestamp>,
    /// In order. Between them nothing was counted.
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Step {
    from: Timestamp,
    to: Timestamp,
    counts: OfferCounts,
}

/// A time that is counted from a read, since Mesos gives offers none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Age {
    pub ms: i64,
    /// It had begun before the first read.
    pub is_at_least: bool,
}

impl fmt::Display for Age {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", if self.is_at_least { "at least " } else { "" }, duration(self.ms))
    }
}

/// Each is `None` until two reads have shown it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    /// Over the last minute.
    pub per_minute: Option<OfferCounts<f64>>,
    /// All that is kept, and the milliseconds that it covers.
    pub recent: Option<(OfferCounts, i64)>,
    pub since_last_offer: Option<Age>,
    /// Also `None` when no offer is outstanding.
    pub oldest_offer: Option<Age>,
}

/// One bar of a chart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub from: Timestamp,
    /// `None` for time that was not observed.
    pub per_minute: Option<OfferCounts<f64>>,
}

impl History {
    pub(super) fn count(&mut self, from: Timestamp, to: Timestamp, counts: OfferCounts) {
        let is_nothing = counts == OfferCounts::default();
        match self.steps.last_mut() {
            Some(last) if last.to == from && to - last.from <= STEP_MS => {
                (last.to, last.counts) = (to, last.counts.zip(counts, u64::saturating_add));
            }
            _ if is_nothing => {}
            _ => self.steps.push(Step { from, to, counts }),
        }
        self.steps.retain(|step| step.to > to - KEPT_MS);
    }

    /// `counted_until` is when the counters were last read, and `now` when the offers were.
    pub(super) fn figures(&self, counted_until: Timestamp, now: Timestamp) -> Figures {
        let until = self.end(counted_until);
        let counted_since = self.counted_since.filter(|since| until - since >= SHORTEST_SPAN_MS);
        let recent = counted_since.map(|since| {
            let start = self.steps.first().map_or(until, |step| step.from).min(since.max(until - KEPT_MS));
            let sum = |sum: OfferCounts, step: &Step| sum.zip(step.counts, u64::saturating_add);
            (self.steps.iter().fold(OfferCounts::default(), sum), until - start)
        });
        let since_last_offer = counted_since.map(|since| Age {
            ms: (until - self.last_offer.unwrap_or(since)).max(0),
            is_at_least: self.last_offer.is_none(),
        });
        let oldest_offer = self.oldest_offer.map(|seen| self.age_of(seen, now));
        Figures {
            per_minute: counted_since.and_then(|_| self.per_minute(until - MINUTE_MS, until, until)),
            recent,
            since_last_offer,
            oldest_offer: oldest_offer.filter(|age| age.ms > 0 || !age.is_at_least),
        }
    }

    /// Of an offer that was first seen then.
    pub(super) fn age_of(&self, seen: Timestamp, now: Timestamp) -> Age {
        Age { ms: (now - seen).max(0), is_at_least: Some(seen) == self.seen_since }
    }

    /// Slots begin at whole steps of the clock, so that a bar keeps its height as the chart moves on.
    pub(super) fn slots(&self, counted_until: Timestamp, now: Timestamp) -> Vec<Slot> {
        let (until, last) = (self.end(counted_until), (now - 1).div_euclid(STEP_MS) * STEP_MS);
        let starts = (0..KEPT_MS / STEP_MS).rev().map(|back| last - back * STEP_MS);
        starts.map(|from| Slot { from, per_minute: self.per_minute(from, from + STEP_MS, until) }).collect()
    }

    fn end(&self, counted_until: Timestamp) -> Timestamp {
        self.steps.last().map_or(counted_until, |step| step.to.max(counted_until))
    }

    /// A step's counts are spread evenly over its time.
    fn per_minute(&self, from: Timestamp, to: Timestamp, counted_until: Timestamp) -> Option<OfferCounts<f64>> {
        let (from, to) = (from.max(self.counted_since?), to.min(counted_until));
        let parts = self.steps.iter().filter(|step| step.from < to && from < step.to).map(|step| {
            let part = (step.to.min(to) - step.from.max(from)) as f64 / (step.to - step.from) as f64;
            step.counts.map(|count| count as f64 * part)
        });
        let sum = parts.fold(OfferCounts::default(), |sum, part| sum.zip(part, |a, b| a + b));
        (from < to).then(|| sum.map(|count| count * MINUTE_MS as f64 / (to - from) as f64))
    }
}
