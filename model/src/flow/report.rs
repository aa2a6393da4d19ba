use super::history::{Age, Figures, History, Slot};
use super::holds::{Hold, holds};
use super::judge::Judge;
use super::log::{LASTING_MS, OfferLog, Sightings};
use super::standing::Standing;
use crate::cluster::*;
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::rollups::{Outlook, outlooks};
use crate::words::Text;
use index_vec::IndexVec;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// An offer that two reads this far apart both show is not merely passing through.
const SEEN_TWICE_MS: i64 = 4_000;

/// The offers of one cluster. Where a method takes `now`, that is when the cluster was read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Flow {
    /// `None` for a source that shows one moment.
    pub watched_since: Option<Timestamp>,
    /// It has been watched for long enough to tell who goes without.
    pub has_lasted: bool,
    /// When the counters were read, if that was in an earlier read.
    pub(super) old_counts_at: Option<Timestamp>,
    histories: IndexVec<FrameworkId, History>,
    /// In the order of the frameworks.
    pub(crate) standings: Vec<(FrameworkId, RoleId, Standing)>,
    pub holds: Vec<Hold>,
    /// In order.
    held_agents: Vec<AgentId>,
}

impl Flow {
    /// For a caller that needs no other part of a report.
    pub fn of(cluster: &Analysis, clocks: Clocks, log: Option<&mut OfferLog>) -> Self {
        Self::new(cluster, &outlooks(cluster), clocks, log)
    }

    pub(crate) fn new(cluster: &Analysis, outlooks: &[Outlook], clocks: Clocks, log: Option<&mut OfferLog>) -> Self {
        let seen = Sightings::of(cluster, outlooks, clocks, log);
        let mut holds = holds(cluster, &seen);
        let judge = Judge::new(cluster, outlooks, &seen, &holds);
        let mut standings = Vec::new();
        let judged: Vec<_> = (0..outlooks.len()).into_par_iter().map(|place| judge.standing(place)).collect();
        for (outlook, standing) in outlooks.iter().zip(judged) {
            let framework = outlook.reach.framework;
            if let Standing::Blocked { holders, .. } = &standing {
                let in_the_way = holds.iter_mut().filter(|hold| holders.binary_search(&hold.framework).is_ok());
                for hold in in_the_way.filter(|hold| hold.others_without.last() != Some(&framework)) {
                    hold.others_without.push(framework);
                }
            }
            standings.push((framework, outlook.reach.role, standing));
        }
        // One read of a live master can catch a new framework before its first answer.
        let is_proven = |hold: &&Hold| {
            clocks.counted_at.is_none()
                || seen.watched_since.is_some()
                || seen.frameworks[hold.framework].registered_ms >= Some(LASTING_MS)
        };
        let held_agents = holds.iter().filter(is_proven).flat_map(|hold| hold.offers(cluster)).map(|offer| offer.agent);
        let held_agents = held_agents.ordered().dedup().collect();
        Self {
            watched_since: seen.watched_since,
            has_lasted: seen
                .watched_since
                .is_some_and(|since| seen.counted_until.min(seen.now) - since >= seen.lasting_ms),
            old_counts_at: clocks.counted_at.filter(|_| clocks.counts_are_old),
            held_agents,
            histories: seen.frameworks.into_iter().map(|sighting| sighting.history).collect(),
            standings,
            holds,
        }
    }

    pub fn standing(&self, framework: FrameworkId, role: RoleId) -> &Standing {
        self.standings_of(framework).find(|&(its_role, _)| its_role == role).map_or(&Standing::Untold, |(_, one)| one)
    }

    pub fn standings_of(&self, framework: FrameworkId) -> impl Iterator<Item = (RoleId, &Standing)> {
        let from = self.standings.partition_point(|&(id, ..)| id < framework);
        let its_own = self.standings[from..].iter().take_while(move |&&(id, ..)| id == framework);
        its_own.map(|(_, role, standing)| (*role, standing))
    }

    pub fn figures(&self, framework: FrameworkId, now: Option<Timestamp>) -> Figures {
        let known = self.histories.get(framework).zip(now);
        known.map(|(history, now)| history.figures(self.old_counts_at.unwrap_or(now), now)).unwrap_or_default()
    }

    /// The bars of a chart, oldest first. There are none for a source that shows one moment.
    pub fn slots(&self, framework: FrameworkId, now: Option<Timestamp>) -> Vec<Slot> {
        let known = self.histories.get(framework).filter(|history| history.counted_since.is_some()).zip(now);
        known.map(|(history, now)| history.slots(self.old_counts_at.unwrap_or(now), now)).unwrap_or_default()
    }

    pub fn hold_of(&self, framework: FrameworkId) -> Option<&Hold> {
        self.holds.iter().find(|hold| hold.framework == framework)
    }

    /// `None` until two reads have shown its offers.
    pub fn age_of(&self, hold: &Hold, now: Option<Timestamp>) -> Option<Age> {
        let age = self.histories.get(hold.framework)?.age_of(hold.since, now?);
        (self.watched_since.is_some() && age.ms >= SEEN_TWICE_MS).then_some(age)
    }

    pub fn say_hold(&self, cluster: &Cluster, hold: &Hold, now: Option<Timestamp>) -> Text {
        hold.say(cluster, self.age_of(hold, now))
    }

    /// Any other offer is taken to be passing through, and leaves its resources usable.
    pub fn has_held_offers_on(&self, agent: AgentId) -> bool {
        self.held_agents.binary_search(&agent).is_ok()
    }
}
