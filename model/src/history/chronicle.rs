//! Turns each read into what is to be remembered of it.

use super::events::{Event, Happening, between};
use super::lifetimes::{JUST_BEFORE_MS, Lifetime, Suspects};
use super::samples::Sample;
use crate::cluster::{Part, Timestamp};
use crate::diff::Topic;
use crate::findings::{Finding, Kind};
use crate::snapshot::Snapshot;
use crate::words::{StoredSpan, StoredText, duration, utc_exact};
use foldhash::HashMap;

const MOST_RECENT: usize = 2000;

/// How a read follows the last one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Continuity {
    Unbroken,
    /// Nobody asked for a read when one was due.
    Unwatched,
    Unrecorded,
    Unreadable,
    Restarted,
    /// This machine's clock has been set, or the machine has slept.
    ClockJumped,
}

impl Continuity {
    fn why(self) -> Option<&'static str> {
        match self {
            Self::Unbroken => None,
            Self::Unwatched => Some("offerscope did not read the master"),
            Self::Unrecorded => Some("the history could not be written"),
            Self::Unreadable => Some("the master could not be read"),
            Self::Restarted => Some("offerscope was not running"),
            Self::ClockJumped => Some("this machine's clock jumped"),
        }
    }
}

/// What one read adds to a history.
pub struct Entry {
    pub time: Timestamp,
    /// The read before a gap that this one ends.
    pub gap_since: Option<Timestamp>,
    pub events: Vec<Event>,
    pub begun: Vec<Lifetime>,
    pub ended: Vec<Lifetime>,
    pub sample: Sample,
}

#[derive(Default)]
pub struct Chronicle {
    last_read: Option<Timestamp>,
    last_snapshot: Option<Snapshot>,
    /// The first read after the last gap.
    observed_since: Timestamp,
    recent: Vec<Happening>,
    /// By key, each with the last read that showed it.
    lasting: HashMap<String, (Lifetime, Timestamp)>,
    failures: i64,
    /// By the master's clock. `None` until a read has shown the tasks.
    last_failure: Option<Timestamp>,
}

impl Chronicle {
    /// Goes on from what a history holds. `failures` is its count so far.
    pub fn resumed(last_read: Timestamp, snapshot: Option<Snapshot>, lasting: Vec<Lifetime>, failures: i64) -> Self {
        let lasting = lasting.into_iter().map(|one| (one.key.clone(), (one, last_read))).collect();
        Self { last_read: Some(last_read), last_snapshot: snapshot, lasting, failures, ..Self::default() }
    }

    pub fn last_read(&self) -> Option<Timestamp> {
        self.last_read
    }

    pub fn note(&mut self, snapshot: &Snapshot, time: Timestamp, continuity: Continuity) -> Entry {
        let last_read = self.last_read.replace(time);
        let gap = last_read.zip(continuity.why());
        let misdated = if last_read > Some(time) { self.forget_after(time) } else { Vec::new() };
        if gap.is_some() || last_read.is_none() {
            (self.observed_since, self.last_failure) = (time, None);
        }
        let mut events = Vec::from_iter(gap.map(|(since, why)| gap_event(since, time, why)));
        if let Some(old) = self.last_snapshot.replace(snapshot.clone()) {
            let happenings = between(&old, snapshot, time);
            events.extend(happenings.iter().map(|one| one.event.clone()));
            self.recent.extend(happenings);
        }
        // A finding that takes time is reported some minutes after it began.
        let outdated = self.recent.partition_point(|one| one.event.time < time - 2 * JUST_BEFORE_MS);
        self.recent.drain(..outdated.max(self.recent.len().saturating_sub(MOST_RECENT)));

        let (begun, mut ended) = self.follow_findings(snapshot, time);
        events.extend(ended.iter().map(|one| finding_event(time, "Cleared: ", "findings have cleared", one)));
        events.extend(begun.iter().map(|one| match one.is_onset_seen {
            true => finding_event(time, "New: ", "findings are new", one),
            false => finding_event(time, "Already there: ", "findings were already there", one),
        }));
        ended.extend(misdated);
        let sample = Sample::of(snapshot, self.count_failures(snapshot));
        Entry { time, gap_since: gap.map(|(since, _)| since), events, begun, ended, sample }
    }

    /// The clock has gone back. Ends the findings that would begin in the future, so that they begin again now.
    fn forget_after(&mut self, time: Timestamp) -> Vec<Lifetime> {
        self.recent.retain(|one| one.event.time <= time);
        let ahead = self.lasting.extract_if(|_, (one, _)| one.reported > time);
        ahead.map(|(_, (one, seen))| Lifetime { until: Some(seen), ..one }).collect()
    }

    fn follow_findings(&mut self, snapshot: &Snapshot, time: Timestamp) -> (Vec<Lifetime>, Vec<Lifetime>) {
        let mut earlier = std::mem::take(&mut self.lasting);
        let mut news: Vec<&Finding> = Vec::new();
        for finding in &snapshot.report.findings {
            match earlier.remove_entry(&finding.key) {
                Some((key, (lifetime, _))) => {
                    _ = self.lasting.insert(key, (lifetime, finding.last_seen.unwrap_or(time)))
                }
                None => news.push(finding),
            }
        }
        // A read that could not have shown a finding does not clear it.
        let unjudged = if earlier.is_empty() { Vec::new() } else { snapshot.unjudged() };
        let is_unjudged = |one: &Lifetime| Kind::named(&one.kind).is_some_and(|kind| unjudged.contains(&kind.name));
        let (in_doubt, gone): (Vec<_>, Vec<_>) = earlier.into_values().partition(|(one, _)| is_unjudged(one));
        self.lasting.extend(in_doubt.into_iter().map(|one| (one.0.key.clone(), one)));
        let mut ended: Vec<_> = gone.into_iter().map(|(one, seen)| Lifetime { until: Some(seen), ..one }).collect();
        ended.sort_by(|a, b| a.key.cmp(&b.key));
        if news.is_empty() {
            return (Vec::new(), ended);
        }
        let suspects = Suspects::of(snapshot, &self.recent, &news);
        let begun: Vec<_> = news.iter().map(|finding| suspects.lifetime(finding, time, self.observed_since)).collect();
        self.lasting.extend(begun.iter().map(|one| (one.key.clone(), (one.clone(), time))));
        (begun, ended)
    }

    /// Those seen since recording began. The master's own count starts again with each leader, and ignores ACLs.
    fn count_failures(&mut self, snapshot: &Snapshot) -> Option<i64> {
        snapshot.cluster.knows(Part::Tasks).then(|| {
            let times = snapshot.report.endings.failures.iter().copied();
            self.failures +=
                self.last_failure.map_or(0, |last| times.clone().filter(|&time| time > last).count() as i64);
            self.last_failure = times.chain(self.last_failure).max().or(Some(0));
            self.failures
        })
    }
}

fn gap_event(since: Timestamp, time: Timestamp, why: &str) -> Event {
    let (length, since_when) = (duration(time - since), utc_exact(since));
    let message = if time < since {
        format!("This machine's clock went back by {length}, from {since_when}")
    } else {
        format!("Nothing was observed for {length}, since {since_when}, because {why}")
    };
    // Only gaps with one cause are alike.
    Event::new(time, Topic::Gap, why, message.into(), Vec::new())
}

fn finding_event(time: Timestamp, lead: &str, tally: &str, lifetime: &Lifetime) -> Event {
    let words = [StoredSpan::Plain(lead.to_owned())].into_iter().chain(lifetime.message.0.iter().cloned());
    Event::new(time, Topic::Findings, tally, StoredText(words.collect()), lifetime.things.clone())
}
