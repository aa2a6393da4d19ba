//! Who takes the agents that a waiting framework could be offered, and whether they come before it.

use super::log::Sightings;
use crate::cluster::*;
use crate::gates::{Analysis, add_to_ancestors};
use crate::rollups::{Outlook, Share};
use index_vec::{IndexVec, index_vec};
use itertools::Itertools;

pub(super) struct Turns<'a> {
    cluster: &'a Analysis,
    total: Quantities,
    /// With each role's subtree. Offers are left out: they pass through, and would reorder the line in every read.
    allocated: IndexVec<RoleId, Quantities>,
    /// Those that have had offers in the last minute.
    takers: Vec<(&'a Outlook, Rank)>,
    /// For each agent, the part of the allocator's runs that are estimated to have offered it.
    load: IndexVec<AgentId, f64>,
}

struct Rank {
    is_owed: bool,
    /// The weighted shares from the top of the role tree down, and then the framework's own.
    path: Vec<(Option<RoleId>, f64)>,
}

impl Rank {
    fn comes_before(&self, other: &Self) -> bool {
        if self.is_owed != other.is_owed {
            return self.is_owed;
        }
        let fork = self.path.iter().zip(&other.path).find(|((role, _), (other, _))| role != other || role.is_none());
        fork.is_some_and(|((_, share), (_, other))| share < other)
    }
}

impl<'a> Turns<'a> {
    pub fn new(cluster: &'a Analysis, outlooks: &'a [Outlook], seen: &Sightings) -> Self {
        let total = cluster.agents.iter().flat_map(|agent| cluster.sum(agent.total).iter().collect_vec()).collect();
        let mut allocated = index_vec![Quantities::default(); cluster.roles.len()];
        for holding in cluster.frameworks.iter().flat_map(|framework| &framework.holdings) {
            if let Some(role) = holding.role.role() {
                allocated[role] += &holding.amounts;
            }
        }
        add_to_ancestors(cluster, &mut allocated);
        let load = index_vec![0.0; cluster.agents.len()];
        let mut turns = Self { cluster, total, allocated, takers: Vec::new(), load };

        // Events start runs too, over few agents, so the flag sets the most that count.
        let by_flag = 60_000.0 / cluster.policy.allocation_interval_ms.max(1) as f64;
        let runs_per_minute = seen.runs_per_minute.map_or(by_flag, |measured| measured.min(by_flag));
        for of_one in outlooks.chunk_by(|a, b| a.reach.framework == b.reach.framework) {
            let figures = seen.frameworks[of_one[0].reach.framework].history.figures(seen.counted_until, seen.now);
            let Some(sent) = figures.per_minute.map(|rates| rates.sent).filter(|&sent| sent > 0.0) else { continue };
            // Mesos does not count by role or by agent, so its offers are spread evenly.
            let open: usize = of_one.iter().map(|outlook| outlook.reach.surely_open()).sum();
            for outlook in of_one {
                outlook.surely_open.iter().for_each(|agent| turns.load[agent] += sent / runs_per_minute / open as f64);
                turns.takers.push((outlook, turns.rank(outlook)));
            }
        }
        turns
    }

    /// Those that come before it, and have had offers of its agents.
    pub fn ahead_of(&self, waiting: &Outlook) -> Vec<FrameworkId> {
        let rank = self.rank(waiting);
        let ahead = self.takers.iter().filter(|(taker, its_rank)| {
            taker.reach.framework != waiting.reach.framework
                && its_rank.comes_before(&rank)
                && taker.surely_open.overlaps(&waiting.surely_open)
        });
        ahead.map(|(taker, _)| taker.reach.framework).dedup().collect()
    }

    /// Whether others leave it no turn. If they do leave some, only its own filters can keep it from one.
    ///
    /// `on_offer` is the part of its agents that reads found on offer, which covers offers that outlast a run.
    pub fn are_always_taken(&self, waiting: &Outlook, on_offer: f64) -> bool {
        const NEARLY_ALWAYS: f64 = 0.9;
        let offered: f64 = waiting.surely_open.iter().map(|agent| self.load[agent]).sum();
        offered / waiting.reach.surely_open() as f64 + on_offer >= NEARLY_ALWAYS
    }

    fn rank(&self, Outlook { reach, .. }: &Outlook) -> Rank {
        let cluster = self.cluster;
        let share = |amounts: &Quantities, weight| Share::of(cluster, amounts, &self.total, weight).weighted;
        let of_role =
            |role: RoleId| (Some(role), share(&self.allocated[role], cluster.roles[role].weight.unwrap_or(1.0)));
        let mut path = cluster.lineage(reach.role).map(of_role).collect_vec();
        path.reverse();
        path.push((None, share(&cluster.frameworks[reach.framework].allocated_in(reach.role), 1.0)));
        Rank { is_owed: !(&cluster.roles[reach.role].quota.guarantee - &self.allocated[reach.role]).is_empty(), path }
    }
}
