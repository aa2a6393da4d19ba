//! When each finding began and ended, and what changed just before.

use super::Span;
use super::events::{Event, Happening};
use crate::cluster::Timestamp;
use crate::diff::{Topic, undone};
use crate::findings::{Finding, Severity};
use crate::snapshot::Snapshot;
use crate::words::duration;
use crate::words::{StoredText, Thing};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

/// How long before a finding a change counts as just before it.
pub(super) const JUST_BEFORE_MS: i64 = 600_000;
const MOST_LEADS: usize = 5;
/// Each try judges the whole cluster again.
const MOST_TRIES: usize = 4;
const MOST_THINGS: usize = 200;

/// A history stores it as JSON, so its form is part of that format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lifetime {
    pub key: String,
    pub kind: String,
    pub severity: Severity,
    pub since: Timestamp,
    /// The first recorded read that reported it, which for some kinds comes a while after `since`.
    pub reported: Timestamp,
    /// The last read that showed it. `None` while it lasts.
    pub until: Option<Timestamp>,
    /// A read just before `since` did not show it. If not, it may be older.
    pub is_onset_seen: bool,
    pub message: StoredText,
    pub things: Vec<Thing>,
    /// A cause first, and then the latest first.
    pub just_before: Vec<Lead>,
}

impl Lifetime {
    /// The moment to open for a time on its bar, which begins before a read reported it. `slack` is a near miss.
    pub fn moment_for(&self, time: Timestamp, slack: i64) -> Option<Timestamp> {
        (self.since - slack..=self.reported).contains(&time).then_some(self.reported)
    }

    /// How long it stood, if it has ended. Where either end was not observed, that is only the least.
    pub fn say_length(&self, gaps: &[Span]) -> Option<String> {
        let until = self.until?;
        let is_end_seen = !gaps.iter().any(|gap| (gap.from..gap.to).contains(&until));
        Some(format!(
            "{}{}",
            if self.is_onset_seen && is_end_seen { "" } else { "at least " },
            duration(until - self.since)
        ))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub time: Timestamp,
    pub message: StoredText,
    /// Undoing it in the gates clears the finding.
    pub is_cause: bool,
}

/// The recent changes, and for those that were tried, the findings that go when each is undone.
pub(super) struct Suspects<'a> {
    snapshot: &'a Snapshot,
    /// The latest first.
    all: Vec<(&'a Happening, HashSet<String>)>,
}

impl<'a> Suspects<'a> {
    pub fn of(snapshot: &'a Snapshot, recent: &'a [Happening], news: &[&Finding]) -> Self {
        let mut all: Vec<_> = recent.iter().rev().map(|one| (one, HashSet::default())).collect();
        let touched: HashSet<Thing> = news.iter().flat_map(|finding| finding.things(&snapshot.cluster)).collect();
        let mut undoable: Vec<_> = all.iter_mut().filter(|(one, _)| !one.undos.is_empty()).collect();
        // A guarantee or a drain can starve a framework that it does not name, so the others are tried too.
        undoable.sort_by_key(|(one, _)| !one.event.things.iter().any(|thing| touched.contains(thing)));
        if !undoable.is_empty() {
            let keys = |snapshot: Snapshot| snapshot.report.findings.iter().map(|one| one.key.clone()).collect();
            let by_the_gates: HashSet<String> = keys(Snapshot::imagined((*snapshot.cluster).clone()));
            let can_tell = news.iter().any(|finding| by_the_gates.contains(&finding.key));
            for (suspect, cleared) in undoable.into_iter().take(if can_tell { MOST_TRIES } else { 0 }) {
                let left: HashSet<String> = keys(Snapshot::imagined(undone(&snapshot.cluster, suspect.undos.iter())));
                *cleared = by_the_gates.difference(&left).cloned().collect();
            }
        }
        Self { snapshot, all }
    }

    pub fn lifetime(&self, finding: &Finding, now: Timestamp, observed_since: Timestamp) -> Lifetime {
        let (cluster, since) = (&self.snapshot.cluster, finding.since.unwrap_or(now));
        let things: Vec<Thing> = finding.things(cluster).collect();
        let touched: HashSet<&Thing> = things.iter().collect();
        // A kind that takes time is dated by counters, which are read a moment before or after the agents.
        let is_just_before = |event: &Event| (since - JUST_BEFORE_MS..=since + 2000).contains(&event.time);
        let is_related = |event: &Event| match event.service() {
            // A deploy that ended well is no suspect, and one of another service touches only the same framework.
            Some(service) => {
                finding.services.iter().any(|its| its == service) && event.tally != crate::diff::ENDED_WELL
            }
            None => event.topic == Topic::Leader || event.things.iter().any(|one| touched.contains(one)),
        };
        let lead = |(suspect, cleared): &(&Happening, HashSet<String>)| {
            let (event, is_cause) = (&suspect.event, cleared.contains(&finding.key));
            (is_just_before(event) && (is_cause || is_related(event))).then(|| Lead {
                time: event.time,
                message: event.message.clone(),
                is_cause,
            })
        };
        let (causes, others): (Vec<_>, Vec<_>) = self.all.iter().filter_map(lead).partition(|lead| lead.is_cause);
        Lifetime {
            key: finding.key.clone(),
            kind: finding.kind.clone(),
            severity: finding.severity,
            since,
            reported: now,
            until: None,
            is_onset_seen: since > observed_since + 2000 || (since == now && now > observed_since),
            message: StoredText::of(cluster, &finding.message),
            just_before: causes.into_iter().chain(others).take(MOST_LEADS).collect(),
            things: things.iter().take(MOST_THINGS).cloned().collect(),
        }
    }
}
