//! What is remembered of offers from one read to the next, under Mesos's ids.

use super::history::History;
use super::ports::portless_parts;
use crate::cluster::*;
use crate::gates::Analysis;
use crate::rollups::Outlook;
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How long a framework must go without offers, or hold one, before that counts. A pool of 20 s is normal.
pub const LASTING_MS: i64 = 40_000;
/// The same for a watch that is too short for that, and for a framework that has never answered an offer.
pub(super) const SHORTEST_LASTING_MS: i64 = 25_000;
/// After a longer time with no read, watching starts afresh.
pub const LONGEST_GAP_MS: i64 = 600_000;

#[derive(Serialize, Deserialize)]
pub struct OfferLog {
    lasting_ms: i64,
    /// The first read and the last.
    span: Option<(Timestamp, Timestamp)>,
    elected: Option<Timestamp>,
    runs: Runs,
    frameworks: BTreeMap<String, Entry>,
}

/// The allocator's runs, which on a large master are further apart than its flag says.
#[derive(Default, Serialize, Deserialize)]
struct Runs {
    counted: Option<(Timestamp, u64)>,
    per_minute: Option<f64>,
}

impl Runs {
    fn note(&mut self, clocks: Clocks) {
        let Some((at, runs)) = clocks.counted_at.zip(clocks.allocation_runs) else { return };
        match self.counted {
            Some((last_at, _)) if (0..SHORTEST_LASTING_MS).contains(&(at - last_at)) => return,
            Some((last_at, last)) if runs > last && at > last_at => {
                self.per_minute = Some((runs - last) as f64 * 60_000.0 / (at - last_at) as f64);
            }
            _ => self.per_minute = None,
        }
        self.counted = Some((at, runs));
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Entry {
    history: History,
    counted: Option<(Timestamp, OfferCounts)>,
    /// A new leader has been elected since then.
    have_counters_restarted: bool,
    /// When each outstanding offer was first seen.
    offers: BTreeMap<String, Timestamp>,
    /// By role.
    waiting: BTreeMap<String, Wait>,
    /// When it registered, by our clock, or was last seen never to have had an offer.
    joined: Option<Timestamp>,
    /// When it was last seen to answer an offer, and to have one taken back.
    last_answer: Option<Timestamp>,
    last_rescinded: Option<Timestamp>,
    /// The part of its agents whose ports others held.
    #[serde(default)]
    portless: Mean,
}

/// Over the last dozen readings or so.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Mean {
    readings: u32,
    value: f64,
}

impl Mean {
    fn note(&mut self, reading: f64) {
        self.readings = (self.readings + 1).min(12);
        // Rounded down, it comes to rest at zero.
        self.value = ((self.value + (reading - self.value) / f64::from(self.readings)) * 100.0).floor() / 100.0;
    }
}

/// The reads in a row in which a framework role could be offered an agent, and had no offer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Wait {
    pub since: Timestamp,
    reads: u32,
    /// Its role had a filter for each of its agents.
    was_filtered: bool,
    /// The part of its agents that were on offer to others, as a mean over the last dozen reads or so.
    pub on_offer: f64,
}

/// What the log knows, in the indexes of one cluster.
pub(super) struct Sightings {
    pub watched_since: Option<Timestamp>,
    pub now: Timestamp,
    pub counted_until: Timestamp,
    pub counts_are_old: bool,
    pub runs_per_minute: Option<f64>,
    pub lasting_ms: i64,
    pub frameworks: IndexVec<FrameworkId, Sighting>,
    /// For each outlook.
    pub waits: Vec<Option<Wait>>,
    pub portless: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Sighting {
    pub history: History,
    /// When each of its offers was first seen.
    pub offers: Vec<Timestamp>,
    /// The longest that it can have had offers from this leader.
    pub registered_ms: Option<i64>,
    /// It has answered no offer for long, while the master has taken some back.
    pub lets_offers_lapse: bool,
}

impl Default for OfferLog {
    fn default() -> Self {
        Self::for_watch_of(LASTING_MS)
    }
}

impl OfferLog {
    /// For a watch that ends after so many milliseconds.
    pub fn for_watch_of(length_ms: i64) -> Self {
        let lasting_ms = length_ms.clamp(SHORTEST_LASTING_MS, LASTING_MS);
        Self { lasting_ms, span: None, elected: None, runs: Runs::default(), frameworks: BTreeMap::new() }
    }

    fn note(&mut self, cluster: &Analysis, outlooks: &[Outlook], clocks: Clocks, now: Timestamp) -> Sightings {
        let span = self.span.filter(|(_, last)| (0..=LONGEST_GAP_MS).contains(&(now - last)));
        let is_repeat = span.is_some_and(|(_, last)| last == now);
        let since = span.map_or(now, |(first, _)| first);
        let mut earlier = std::mem::take(&mut self.frameworks);
        earlier.retain(|_, _| span.is_some());
        let has_new_leader = self.elected.zip(cluster.master.elected).is_some_and(|(old, new)| old != new);
        (self.span, self.elected) = (Some((since, now)), cluster.master.elected.or(self.elected));
        self.runs.note(clocks);

        let entry = |framework: &Framework| {
            let mut entry = earlier.remove(&framework.id).unwrap_or_default();
            if has_new_leader {
                (entry.have_counters_restarted, entry.joined) = (true, None);
                entry.waiting.clear();
            }
            entry.joined =
                entry.joined.or(registered_ms(cluster, framework, clocks).map(|ago| now.saturating_sub(ago)));
            entry.note_offers(framework, now);
            if let Some((at, counts)) = clocks.counted_at.zip(framework.offer_counts) {
                entry.note_counts(at, counts);
            }
            entry
        };
        let mut entries: IndexVec<FrameworkId, Entry> = cluster.frameworks.iter().map(entry).collect();
        let waits = outlooks
            .iter()
            .map(|outlook| entries[outlook.reach.framework].note_waiting(cluster, outlook, now, is_repeat))
            .collect();
        let portless = outlooks.iter().zip(portless_parts(cluster, outlooks)).map(|(outlook, part)| {
            let mean = &mut entries[outlook.reach.framework].portless;
            if !is_repeat {
                mean.note(part);
            }
            mean.value
        });
        let portless = portless.collect();
        let frameworks = entries
            .iter()
            .zip(&cluster.frameworks)
            .map(|(entry, one)| entry.sighting(one, now, self.lasting_ms))
            .collect();
        self.frameworks = cluster.frameworks.iter().map(|framework| framework.id.clone()).zip(entries).collect();
        Sightings {
            watched_since: Some(since),
            now,
            counted_until: clocks.counted_at.unwrap_or(now),
            counts_are_old: clocks.counts_are_old,
            runs_per_minute: self.runs.per_minute,
            lasting_ms: self.lasting_ms,
            frameworks,
            waits,
            portless,
        }
    }
}

impl Sightings {
    /// Without a log there is only this one moment.
    pub fn of(cluster: &Analysis, outlooks: &[Outlook], clocks: Clocks, log: Option<&mut OfferLog>) -> Self {
        if let Some((log, now)) = log.zip(clocks.read_at) {
            return log.note(cluster, outlooks, clocks, now);
        }
        let sighting = |framework: &Framework| Sighting {
            history: History::default(),
            offers: vec![0; framework.offers.len()],
            registered_ms: registered_ms(cluster, framework, clocks),
            lets_offers_lapse: false,
        };
        Self {
            watched_since: None,
            now: 0,
            counted_until: 0,
            counts_are_old: clocks.counts_are_old,
            runs_per_minute: None,
            lasting_ms: LASTING_MS,
            frameworks: cluster.frameworks.iter().map(sighting).collect(),
            waits: vec![None; outlooks.len()],
            portless: portless_parts(cluster, outlooks),
        }
    }
}

pub(super) fn registered_ms(cluster: &Cluster, framework: &Framework, clocks: Clocks) -> Option<i64> {
    let registered = framework.registered?;
    Some(clocks.master_now?.saturating_sub(registered.max(cluster.master.elected.unwrap_or(registered))).max(0))
}

impl Entry {
    fn note_offers(&mut self, framework: &Framework, now: Timestamp) {
        let first_seen = |offer: &Offer| (offer.id.clone(), self.offers.get(&offer.id).copied().unwrap_or(now));
        self.offers = framework.offers.iter().map(first_seen).collect();
        let history = &mut self.history;
        let seen_since = *history.seen_since.get_or_insert(now);
        history.oldest_offer = self.offers.values().copied().min();
        history.last_offer = history.last_offer.max(self.offers.values().copied().max().filter(|&at| at > seen_since));
    }

    fn note_counts(&mut self, at: Timestamp, counts: OfferCounts) {
        match self.counted {
            None => self.history.counted_since = Some(at),
            Some((last_at, _)) if at <= last_at => return,
            Some((last_at, last)) => {
                let has_dropped = counts.zip(last, |new, old| new < old) != OfferCounts::default();
                let have_restarted = self.have_counters_restarted || has_dropped;
                let added = if have_restarted { counts } else { counts.zip(last, u64::saturating_sub) };
                self.history.count(last_at, at, added);
                if added.answered() > 0 {
                    self.last_answer = Some(at);
                }
                if added.rescinded > 0 {
                    self.last_rescinded = Some(at);
                }
                if added.sent > 0 {
                    self.history.last_offer = self.history.last_offer.max(Some(at));
                }
            }
        }
        if counts.sent == 0 {
            self.joined = Some(at);
        }
        (self.counted, self.have_counters_restarted) = (Some((at, counts)), false);
    }

    fn note_waiting(
        &mut self,
        cluster: &Cluster,
        Outlook { reach, .. }: &Outlook,
        now: Timestamp,
        is_repeat: bool,
    ) -> Option<Wait> {
        let role = &cluster.roles[reach.role].name;
        if is_repeat {
            return self.waiting.get(role).copied();
        }
        if reach.asking && reach.surely_open() > 0 && self.offers.is_empty() {
            let fresh = Wait { since: now, reads: 0, was_filtered: false, on_offer: 0.0 };
            let wait = self.waiting.entry(role.clone()).or_insert(fresh);
            let is_filtered =
                cluster.roles[reach.role].filters.is_some_and(|filters| filters as usize >= reach.surely_open());
            // Until its filters lapsed, it was not waiting for a turn.
            if wait.was_filtered && !is_filtered {
                *wait = fresh;
            }
            wait.was_filtered = is_filtered;
            wait.reads = (wait.reads + 1).min(12);
            wait.on_offer +=
                (reach.on_offer as f64 / reach.surely_open() as f64 - wait.on_offer) / f64::from(wait.reads);
            return Some(*wait);
        }
        self.waiting.remove(role);
        None
    }

    fn sighting(&self, framework: &Framework, now: Timestamp, lasting_ms: i64) -> Sighting {
        let silent_since = self.last_answer.or(self.history.counted_since);
        let silence = self.counted.zip(silent_since).map(|((at, _), since)| at - since);
        let has_lost_one_lately =
            self.last_rescinded > silent_since && self.last_rescinded >= Some(now - 2 * lasting_ms);
        Sighting {
            history: self.history.clone(),
            offers: framework.offers.iter().map(|offer| self.offers.get(&offer.id).copied().unwrap_or(now)).collect(),
            registered_ms: self.joined.map(|joined| now.saturating_sub(joined)),
            lets_offers_lapse: has_lost_one_lately && silence >= Some(lasting_ms),
        }
    }
}
