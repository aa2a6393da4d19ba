//! Gives each framework role its standing.

use super::history::Figures;
use super::holds::Hold;
use super::log::{Sightings, Wait};
use super::standing::Standing;
use super::turns::Turns;
use crate::cluster::*;
use crate::explain::Scarcity;
use crate::gates::{Analysis, Verdict, on_offer};
use crate::rollups::Outlook;
use crate::words::MOST_LINKED;
use itertools::Itertools;
use std::collections::HashMap;
use std::sync::OnceLock;

/// A framework with this part of its agents held by others goes without, whatever scraps it still gets.
const MOST: f64 = 0.75;
/// Fewer declines are no sign that a scheduler takes nothing.
const FEWEST_REFUSALS: u64 = 2;

/// Ports that others hold on this part of its agents are missing from most of its offers.
const MOSTLY: f64 = 0.5;

pub(super) struct Judge<'a> {
    cluster: &'a Analysis,
    outlooks: &'a [Outlook],
    seen: &'a Sightings,
    /// Each holder with the agents that it holds.
    held: Vec<(FrameworkId, AgentSet)>,
    /// How many connected frameworks each role has.
    members: HashMap<RoleId, usize>,
    turns: OnceLock<Turns<'a>>,
}

/// What is known of one framework role that could be offered agents.
struct Evidence<'a> {
    outlook: &'a Outlook,
    totals: Option<OfferCounts>,
    figures: Figures,
    filters: Option<usize>,
    /// Its role has a filter for each of its agents.
    may_have_declined: bool,
    /// The filters of its role can only be its own.
    is_alone: bool,
    /// It has been asking and had no offer, for long enough to count.
    has_waited: bool,
    /// The part of its agents that were on offer to others meanwhile.
    on_offer: f64,
}

impl Evidence<'_> {
    /// Most of its filters have lapsed, so it declines briefly.
    fn keeps_answering(&self) -> bool {
        self.totals.is_some_and(|totals| totals.answered() > 2 * self.filters.unwrap_or(0) as u64)
    }

    /// It has declined every offer and every agent, and not one of those filters has lapsed.
    fn has_declined_for_long(&self) -> bool {
        let none_has_lapsed =
            |totals: OfferCounts| totals.accepted == 0 && totals.declined <= self.filters.unwrap_or(0) as u64;
        self.is_alone && self.may_have_declined && self.totals.is_some_and(none_has_lapsed)
    }

    /// Fewer filters could all be on agents that have filled up since.
    fn has_surely_declined(&self) -> bool {
        self.has_declined_for_long() || (self.is_alone && self.filters >= Some(self.outlook.eligible.count()))
    }

    /// An `ACCEPT` leaves a filter as well, on what it did not use.
    fn has_filters_from_declines_alone(&self) -> bool {
        let accepted = self.totals.map_or(0, |totals| totals.accepted) as usize;
        let by_declines = self.filters.map(|filters| filters.saturating_sub(accepted));
        self.has_declined_for_long() || (self.is_alone && by_declines >= Some(self.outlook.eligible.count()))
    }

    /// Those in the last minutes, or else since it registered.
    fn counts(&self) -> OfferCounts {
        self.figures
            .recent
            .map(|(counts, _)| counts)
            .filter(|counts| counts.sent > 0)
            .or(self.totals)
            .unwrap_or_default()
    }

    fn has_had_recent_offer(&self, lasting_ms: i64) -> bool {
        self.figures.since_last_offer.is_some_and(|age| !age.is_at_least && age.ms < lasting_ms)
    }
}

impl<'a> Judge<'a> {
    pub fn new(cluster: &'a Analysis, outlooks: &'a [Outlook], seen: &'a Sightings, holds: &[Hold]) -> Self {
        let held = holds.iter().map(|hold| {
            let mut agents = AgentSet::none(cluster.everyone());
            hold.offers(cluster).for_each(|offer| agents.insert(offer.agent));
            (hold.framework, agents)
        });
        let members = outlooks.iter().filter(|one| one.request.state.is_connected()).counts_by(|one| one.reach.role);
        Self { cluster, outlooks, seen, held: held.collect(), members, turns: OnceLock::new() }
    }

    /// For the outlook at that place.
    pub fn standing(&self, place: usize) -> Standing {
        let outlook = &self.outlooks[place];
        if !outlook.reach.asking || outlook.reach.surely_open() == 0 {
            return Standing::Untold;
        }
        let evidence = self.evidence(outlook, self.seen.waits[place]);
        if self.times_out(&evidence) {
            return Standing::TimedOut;
        }
        if self.held.iter().any(|&(holder, _)| holder == outlook.reach.framework) {
            return Standing::Holding;
        }
        let by_offers = self.by_offers(&evidence);
        // A scheduler is to blame only for turning down something useful.
        let declines = matches!(by_offers, Standing::Refusing | Standing::Declined { .. });
        match outlook.useless {
            Some(useless) if useless.scarcity == Scarcity::InUse => {
                if declines {
                    Standing::Full
                } else {
                    by_offers
                }
            }
            // Whoever holds its few useful agents is then the nearer cause.
            Some(useless) if !useless.is_total() && matches!(by_offers, Standing::Blocked { .. }) => by_offers,
            Some(useless) if declines || useless.is_certain() => Standing::Limited,
            _ if by_offers == Standing::Refusing && self.seen.portless[place] >= MOSTLY => Standing::Portless,
            _ => by_offers,
        }
    }

    /// The master also takes offers back when quota changes or an agent leaves, so it must have had time to answer.
    fn times_out(&self, evidence: &Evidence) -> bool {
        let id = evidence.outlook.reach.framework;
        let (sighting, counts, totals) =
            (&self.seen.frameworks[id], evidence.counts(), evidence.totals.unwrap_or_default());
        let late_accepts = self.cluster.frameworks[id].call_counts.accepts.saturating_sub(totals.accepted);
        let gets_nothing_through = totals.answered() == 0 || (counts.accepted == 0 && late_accepts >= FEWEST_REFUSALS);
        self.cluster.policy.offer_timeout_ms.is_some_and(|timeout| {
            let has_had_time = sighting.registered_ms.is_none_or(|ms| ms >= timeout);
            has_had_time
                && (sighting.lets_offers_lapse || (gets_nothing_through && counts.rescinded >= FEWEST_REFUSALS))
        })
    }

    fn by_offers(&self, evidence: &Evidence) -> Standing {
        if let Some(blocked) = self.blocked(evidence) {
            blocked
        } else if evidence.has_waited {
            self.why_it_waits(evidence)
        } else if evidence.has_had_recent_offer(self.seen.lasting_ms) && !evidence.has_declined_for_long() {
            by_answers(evidence.figures.recent.map(|(counts, _)| counts).unwrap_or_default())
        } else {
            self.at_a_glance(evidence)
        }
    }

    fn evidence<'o>(&self, outlook: &'o Outlook, wait: Option<Wait>) -> Evidence<'o> {
        let (reach, seen) = (&outlook.reach, self.seen);
        let figures = seen.frameworks[reach.framework].history.figures(seen.counted_until, seen.now);
        let filters = self.cluster.roles[reach.role].filters.map(|filters| filters as usize);
        Evidence {
            outlook,
            totals: self.cluster.frameworks[reach.framework].offer_counts,
            figures,
            filters,
            may_have_declined: filters.is_some_and(|filters| filters >= reach.surely_open()),
            is_alone: self.members.get(&reach.role) == Some(&1) && !self.cluster.coverage.partial_view,
            on_offer: wait.map_or(0.0, |wait| wait.on_offer),
            has_waited: figures.since_last_offer.is_some_and(|age| age.ms >= seen.lasting_ms)
                && wait.is_some_and(|wait| seen.counted_until - wait.since >= seen.lasting_ms),
        }
    }

    fn blocked(&self, evidence: &Evidence) -> Option<Standing> {
        if self.held.is_empty() || evidence.has_filters_from_declines_alone() {
            return None;
        }
        let (holders, agents) = self.held_from(evidence.outlook);
        let (open, filters) = (evidence.outlook.reach.surely_open(), evidence.filters.unwrap_or(0));
        let gets_nothing = evidence.has_waited
            || (evidence.totals.is_some()
                && !evidence.keeps_answering()
                && !evidence.has_had_recent_offer(self.seen.lasting_ms));
        let has_declined_the_rest = filters < open && agents + filters >= open;
        let goes_without = agents as f64 >= MOST * open as f64 || (gets_nothing && has_declined_the_rest);
        (agents > 0 && goes_without).then_some(Standing::Blocked { holders, agents })
    }

    /// Who holds its agents, or the room that quota leaves on them, and how many agents that is.
    fn held_from(&self, outlook: &Outlook) -> (Vec<FrameworkId>, usize) {
        let cluster = self.cluster;
        let (mut by_quota, mut quota_holders) = (AgentSet::none(cluster.everyone()), Vec::new());
        if outlook.reach.on_offer > 0 {
            let explanation = outlook.explain(cluster);
            let wanted = explanation.with_verdict(Verdict::OnOffer);
            wanted.iter().filter(|&id| cluster.agents[id].offered == EMPTY_BAG).for_each(|id| by_quota.insert(id));
            if let Some(agent) = by_quota.iter().next() {
                quota_holders = on_offer::holders(&explanation.case, agent).frameworks;
            }
        }
        let (mut holders, mut agents) = (Vec::new(), AgentSet::none(cluster.everyone()));
        for (holder, held) in &self.held {
            let uses_the_quota = quota_holders.contains(holder);
            if uses_the_quota || held.overlaps(&outlook.surely_open) {
                holders.push(*holder);
                agents.add(held);
            }
            if uses_the_quota {
                agents.add(&by_quota);
            }
        }
        (holders, agents.and(&outlook.surely_open).count())
    }

    fn why_it_waits(&self, evidence: &Evidence) -> Standing {
        let Evidence { outlook, may_have_declined, .. } = *evidence;
        let turns = || self.turns.get_or_init(|| Turns::new(self.cluster, self.outlooks, self.seen));
        if evidence.has_surely_declined()
            || (may_have_declined && !turns().are_always_taken(outlook, evidence.on_offer))
        {
            // Frameworks that ACLs hide could be taking its agents.
            return Standing::Declined { is_sure: !self.cluster.coverage.partial_view };
        }
        let mut ahead = turns().ahead_of(outlook);
        let number_ahead = ahead.len();
        ahead.truncate(MOST_LINKED);
        let may_have_declined = may_have_declined || evidence.filters.is_none();
        if ahead.is_empty() { Standing::Waiting } else { Standing::Starved { ahead, number_ahead, may_have_declined } }
    }

    /// By the totals since it registered, while too little has been watched.
    fn at_a_glance(&self, evidence: &Evidence) -> Standing {
        let framework = evidence.outlook.reach.framework;
        if evidence.keeps_answering() {
            return by_answers(evidence.totals.unwrap_or_default());
        }
        // Without counters, a watched framework that declines briefly would keep changing its standing.
        if evidence.totals.is_none() && self.seen.watched_since.is_some() {
            return Standing::Untold;
        }
        if !evidence.may_have_declined || !evidence.is_alone || !self.cluster.frameworks[framework].offers.is_empty() {
            return Standing::Untold;
        }
        let is_old = self.seen.frameworks[framework].registered_ms.is_some_and(|ms| ms >= self.seen.lasting_ms);
        Standing::Declined { is_sure: evidence.has_declined_for_long() && is_old }
    }
}

fn by_answers(counts: OfferCounts) -> Standing {
    if counts.accepted == 0 && counts.declined >= FEWEST_REFUSALS { Standing::Refusing } else { Standing::Served }
}
