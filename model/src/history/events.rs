//! What happened between two reads.

use crate::cluster::{Cluster, Timestamp};
use crate::diff::{Change, Topic, Undo, happenings};
use crate::order::Ordered;
use crate::pace::at_once;
use crate::snapshot::Snapshot;
use crate::words::{Sort, StoredSpan, StoredText, Text, Thing, count, text};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// More like changes than this in one read make one event.
const MOST_APART: usize = 5;
/// Each is looked for on its own service's page.
const MOST_DEPLOYS_APART: usize = 200;

/// A history stores it as JSON, so its form is part of that format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The read that first showed it. For a gap, the read that ended it.
    pub time: Timestamp,
    pub topic: Topic,
    /// Like events share it.
    pub tally: String,
    pub message: StoredText,
    /// What it touches, its subject first.
    pub things: Vec<Thing>,
}

impl Event {
    pub(super) fn new(time: Timestamp, topic: Topic, tally: &str, message: StoredText, things: Vec<Thing>) -> Self {
        Self { time, topic, tally: tally.to_owned(), message, things }
    }

    /// The service that a deploy is of.
    pub fn service(&self) -> Option<&str> {
        let mut spans = self.message.0.iter().filter(|_| self.topic == Topic::Deployments);
        spans.find_map(|span| if let StoredSpan::Code(name) = span { Some(&**name) } else { None })
    }

    pub fn names(&self, sort: Sort) -> Vec<&str> {
        self.things.iter().filter(|thing| thing.sort == sort).map(|thing| &*thing.name).unique().collect()
    }
}

/// An event with how to take it back, if the gates can try that.
pub(super) struct Happening {
    pub event: Event,
    pub undos: Vec<Undo>,
}

pub(super) fn between(old: &Snapshot, new: &Snapshot, time: Timestamp) -> Vec<Happening> {
    let changes = at_once(async |pace| happenings(old, new, pace).await);
    let sizes = changes.iter().counts_by(|change| change.tally);
    let (many, few): (Vec<_>, Vec<_>) = changes.into_iter().partition(|change| {
        sizes[change.tally] > if change.topic == Topic::Deployments { MOST_DEPLOYS_APART } else { MOST_APART }
    });
    let by_tally = many.into_iter().ordered_by_key(|change| change.tally).chunk_by(|change| change.tally);
    let groups = by_tally.into_iter().map(|(_, changes)| changes.collect_vec());
    let of_changes =
        few.into_iter().map(|change| vec![change]).chain(groups).filter_map(|all| joined(&new.cluster, all, time));
    holds(old, new, time).into_iter().map(|event| Happening { event, undos: Vec::new() }).chain(of_changes).collect()
}

fn joined(cluster: &Cluster, changes: Vec<Change>, time: Timestamp) -> Option<Happening> {
    let first = changes.first()?;
    let message = if changes.len() == 1 {
        first.message.clone()
    } else {
        let subjects = changes.iter().filter_map(|change| change.things.first()).map(|thing| &*thing.name).unique();
        text![count(changes.len()), " ", first.tally, ": ", Text::list(subjects)]
    };
    let things = changes.iter().flat_map(|change| &change.things).unique().cloned().collect();
    let event = Event::new(time, first.topic, first.tally, StoredText::of(cluster, &message), things);
    Some(Happening { event, undos: changes.into_iter().filter_map(|change| change.undo).collect() })
}

/// Frameworks that have begun or ceased to sit on offers.
fn holds(old: &Snapshot, new: &Snapshot, time: Timestamp) -> Vec<Event> {
    let holders = |Snapshot { cluster, report, .. }: &Snapshot| -> HashSet<String> {
        report.flow.holds.iter().map(|hold| cluster.frameworks[hold.framework].id.clone()).collect()
    };
    let (before, cluster, flow) = (holders(old), &new.cluster, &new.report.flow);
    let event = |id, tally, message: Text| {
        Event::new(time, Topic::Offers, tally, StoredText::of(cluster, &message), vec![Thing::framework(cluster, id)])
    };
    let news = cluster.live_frameworks().filter_map(|(id, framework)| {
        match (before.contains(&framework.id), flow.hold_of(id)) {
            (false, Some(hold)) => Some(event(id, "frameworks hold offers", flow.say_hold(cluster, hold, new.read_at))),
            // A watch that has started afresh cannot tell yet.
            (true, None) if flow.watched_since == old.report.flow.watched_since => {
                Some(event(id, "frameworks no longer hold offers", text![id, " no longer holds on to its offers"]))
            }
            _ => None,
        }
    });
    news.collect()
}

/// The latest of several like events about one subject.
#[derive(Clone, Debug, PartialEq)]
pub struct Repeated {
    /// What makes them alike, beside their subject.
    pub likeness: String,
    pub latest: Event,
    pub times: usize,
    pub first: Timestamp,
}

/// Takes them latest first, and gives them so. Changes that people make are alike only if they read the same, and
/// tasks' endings only if they name the same tasks and have the same cause.
pub fn grouped(events: impl Iterator<Item = Event>) -> Vec<Repeated> {
    let mut groups: Vec<Repeated> = Vec::new();
    let mut places: HashMap<(String, Option<Thing>), usize> = HashMap::default();
    for event in events {
        let names =
            event.message.0.iter().filter_map(|span| if let StoredSpan::Code(name) = span { Some(name) } else { None });
        let likeness = match event.topic {
            Topic::Tasks => format!("{}: {}", event.tally, names.ordered().join(", ")),
            Topic::Offers | Topic::Gap => event.tally.clone(),
            _ => event.message.to_string(),
        };
        let place = *places.entry((likeness.clone(), event.things.first().cloned())).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => (group.times, group.first) = (group.times + 1, event.time),
            None => groups.push(Repeated { likeness, times: 1, first: event.time, latest: event }),
        }
    }
    groups
}
