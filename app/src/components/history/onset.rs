//! When each finding on screen began, and what changed just before.

use crate::data::{Answered, Data, use_answer, use_data};
use crate::zone::zone;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, link, recalled};
use logic::source::Source;
use model::cluster::Timestamp;
use model::history::{Lead, Lifetime};
use model::moment::Moment;
use queries::routing::Destination;
use queries::routing::params::AtMoment;
use queries::tab::server::RecallFindings;
use std::sync::Arc;

#[derive(Clone, Default, PartialEq)]
pub struct Onset {
    /// If not, the finding may be older than the history.
    pub is_seen: bool,
    pub since: PageText,
    pub cause: PageText,
    /// The changes that are not known to be the cause.
    pub just_before: Vec<PageText>,
}

#[derive(Clone, Copy)]
pub struct Onsets(Data, Answered<Arc<Vec<Lifetime>>>);

pub fn use_onsets() -> Onsets {
    let data = use_data();
    // The demo's second recording is not in its history.
    let query =
        move || (data.source.get() != Source::Server(Moment::Failover)).then(|| RecallFindings(data.past_time()));
    Onsets(data, use_answer(query))
}

impl Onsets {
    pub fn of(self, key: &str) -> Option<Onset> {
        self.1.latest()?.iter().find(|one| one.key == key).map(|one| Onset::of(self.0, one))
    }
}

impl Onset {
    pub(super) fn of(data: Data, lifetime: &Lifetime) -> Self {
        let say = |lead: &Lead| {
            page_text!["At ", moment_link(data, lead.time, lead.time), ", ", recalled(&lead.message), "."]
        };
        let (causes, others): (Vec<_>, Vec<_>) = lifetime.just_before.iter().partition(|lead| lead.is_cause);
        let caveat = if lifetime.is_onset_seen { "" } else { " or earlier; watching began then" };
        let cause =
            causes.first().map(|lead| page_text![say(lead), " That is the cause: with it undone, the finding clears."]);
        Self {
            is_seen: lifetime.is_onset_seen,
            since: page_text![moment_link(data, lifetime.since, lifetime.reported), caveat],
            cause: cause.into(),
            just_before: causes.into_iter().skip(1).chain(others).map(say).collect(),
        }
    }
}

/// A time that leads to the page on screen as it was at `read`, where that can be opened.
pub fn moment_link(data: Data, time: Timestamp, read: Timestamp) -> PageText {
    let label = zone().clock(time, data.status.read().read_at);
    if data.can_travel() { link(Destination::here(AtMoment { at: Moment::at(read) }), label) } else { label.into() }
}
