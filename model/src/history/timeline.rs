//! What a history tells of a range of time.

use super::events::Event;
use super::lifetimes::Lifetime;
use super::samples::{Measure, UNKNOWN};
use crate::cluster::Timestamp;
use crate::diff::Topic;
use crate::moment::TypedTime;
use crate::words::Thing;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gone {
    pub thing: Thing,
    pub last_seen: Timestamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub from: Timestamp,
    pub to: Timestamp,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// From the first read that the history has to the last.
    pub recorded: Span,
    /// The first read whose pages can still be opened.
    pub first_moment: Option<Timestamp>,
    /// It is kept in a folder, and not only in the server's memory.
    pub is_on_disk: bool,
    pub range: Span,
    /// The reads that the series have values of, in order.
    pub times: Vec<Timestamp>,
    pub series: Vec<Series>,
    /// How many roles and frameworks have series that are left out, for want of room.
    pub more_roles: usize,
    pub more_frameworks: usize,
    /// The times in the range that were not observed.
    pub gaps: Vec<Span>,
    pub findings: Vec<Lifetime>,
    pub has_more_findings: bool,
    /// The latest of each topic, the latest first.
    pub events: Vec<Event>,
    pub has_more_events: bool,
    /// An event of each topic in each step of the range that has any.
    pub marks: Vec<(Topic, Timestamp)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// `None` for the whole cluster.
    pub of: Option<Thing>,
    /// For each time, the values of [`Measure::all`]. There are none for a time at which the thing did not exist.
    pub values: Vec<Vec<i64>>,
}

impl Series {
    pub fn of_measure(&self, measure: Measure) -> Vec<Option<i64>> {
        let place = Measure::all(self.of.as_ref().map(|thing| thing.sort)).iter().position(|&one| one == measure);
        self.values.iter().map(|values| values.get(place?).copied().filter(|&value| value != UNKNOWN)).collect()
    }
}

impl Span {
    /// The range that someone asks for, of a history that covers this one. It starts no earlier than the history.
    pub fn narrowed(self, from: Option<TypedTime>, to: Option<TypedTime>, now: Timestamp) -> Self {
        let to = to.map_or(self.to, |time| time.resolve(now));
        let from = from.map_or(self.from.min(to), |time| time.resolve(to));
        let (from, to) = (from.min(to), from.max(to));
        Self { from: if to > self.from { from.max(self.from) } else { from }, to }
    }

    /// Its part that lies in the other, which may have no length.
    pub fn within(self, other: Self) -> Self {
        let [from, to] = [self.from, self.to].map(|time| time.max(other.from).min(other.to));
        Self { from, to }
    }

    pub fn length(self) -> i64 {
        self.to.saturating_sub(self.from)
    }

    pub fn overlap(self, other: Self) -> i64 {
        self.to.min(other.to).saturating_sub(self.from.max(other.from)).max(0)
    }
}

impl Timeline {
    pub fn of_cluster(&self) -> Option<&Series> {
        self.series.iter().find(|series| series.of.is_none())
    }

    /// The findings that stood at its end.
    pub fn lasting(&self) -> Vec<Lifetime> {
        self.findings.iter().filter(|one| one.until.is_none_or(|until| until >= self.range.to)).cloned().collect()
    }

    /// As a history would give it, for an exported file, which has only this timeline.
    pub fn part(&self, from: Option<TypedTime>, to: Option<TypedTime>, of: Option<&Thing>) -> Self {
        let mut part = Self { range: self.range.narrowed(from, to, self.range.to), first_moment: None, ..self.clone() };
        let Span { from, to } = part.range;
        let is_wanted = |things: &[Thing]| of.is_none_or(|of| things.iter().any(|one| one.is_like(of)));
        part.series.retain(|series| is_wanted(series.of.as_slice()));
        part.events.retain(|event| (from..=to).contains(&event.time) && is_wanted(&event.things));
        part.findings
            .retain(|one| one.since <= to && one.until.is_none_or(|end| end >= from) && is_wanted(&one.things));
        part.marks.retain(|(_, time)| (from..=to).contains(time) && of.is_none());
        part
    }

    /// In thousandths for each minute that was observed since the time before. `counts` only ever rise.
    pub fn rates(&self, counts: &[Option<i64>]) -> Vec<Option<i64>> {
        let rate = |place: usize| {
            let before = place.checked_sub(1)?;
            let step = Span { from: self.times[before], to: self.times[place] };
            let observed = step.length() - self.gaps.iter().map(|gap| gap.overlap(step)).sum::<i64>();
            let added = (*counts.get(place)?)? - (*counts.get(before)?)?;
            (observed > 0 && added >= 0).then(|| added.saturating_mul(60_000_000) / observed)
        };
        (0..self.times.len()).map(rate).collect()
    }
}
