//! Which agents have too little to offer on given terms. Frameworks on equal terms share the result.

use super::offer::{Luck, Parts, Shortage};
use super::stock::amount_of_kind;
use super::{Analysis, Lot, Request, Returned, Room};
use crate::cluster::*;
use std::ops::Range;
use std::sync::Arc;

/// All of a request that bears on the size of an offer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Terms {
    /// The nearest role at or above the request's that has reservations.
    reserver: Option<RoleId>,
    pub capabilities: Capabilities,
    pub minimum: Minimum,
    /// With every offer returned, and with only the framework's own.
    rooms: [Room; 2],
    /// The framework, if it holds offers.
    holder: Option<FrameworkId>,
}

#[derive(Clone)]
pub struct Supply {
    pub nothing: AgentSet,
    pub capabilities: AgentSet,
    pub minimum: AgentSet,
    pub limit: AgentSet,
    pub headroom: AgentSet,
    /// Enough, but only once other frameworks return their offers.
    pub held: AgentSet,
    /// Enough, but only if Mesos happens to fit its disks well.
    pub by_luck: AgentSet,
}

#[derive(Clone, Copy)]
struct Outcome {
    shortage: Shortage,
    held: bool,
    by_luck: bool,
}

impl Terms {
    pub fn new(analysis: &Analysis, request: &Request) -> Self {
        let stock = analysis.stock();
        let holder = request.framework.filter(|&id| !analysis.frameworks[id].offers.is_empty());
        let mut lineage = request.role.nearest.into_iter().flat_map(|role| analysis.lineage(role));
        let room = |returned| analysis.books().room(analysis, request, returned).clamped(&stock.largest);
        let of_agents = [Capability::Gpu, Capability::RegionAware, Capability::MultiRole];
        Self {
            reserver: lineage.find(|&role| !stock.reserved_on[role].is_empty()),
            capabilities: of_agents.into_iter().fold(request.capabilities, |set, one| set.with(one, false)),
            minimum: request.minimum.as_ref().unwrap_or(&analysis.policy.minimum).clone(),
            rooms: [Returned::All, Returned::Own(holder)].map(room),
            holder,
        }
    }

    pub fn reaches(&self, cluster: &Cluster, lot: &Lot) -> bool {
        lot.owner.is_none_or(|owner| self.reserver.is_some_and(|role| cluster.is_within(role, owner)))
    }

    /// With every offer returned.
    pub fn parts(&self, analysis: &Analysis, agent: AgentId) -> Parts {
        Parts::gather(analysis, analysis.stock().on(agent), self, |lot| lot.offered)
    }

    pub fn offer(&self, analysis: &Analysis, agent: AgentId) -> Quantities {
        self.parts(analysis, agent).offer(&analysis.policy, &self.rooms[0], Luck::Best)
    }

    pub fn supply(&self, analysis: &Analysis, scope: Range<usize>) -> Arc<Supply> {
        if scope != analysis.everyone() {
            return Arc::new(self.judge_each(analysis, Supply::ample(scope.clone()), scope.map(AgentId::new)));
        }
        // Most agents hold no reservation or offer of this framework, and are judged once for all who are alike.
        analysis.supplies().get(self, || match (self.holder, self.reserver) {
            (Some(holder), _) => {
                let common = Self { holder: None, ..self.clone() }.supply(analysis, scope);
                self.judge_each(
                    analysis,
                    (*common).clone(),
                    analysis.frameworks[holder].offers.iter().map(|offer| offer.agent),
                )
            }
            (_, Some(role)) => {
                let plain = self.capabilities.with(Capability::Refinement, false);
                let common = Self { reserver: None, capabilities: plain, ..self.clone() }.supply(analysis, scope);
                let agents = analysis.lineage(role).flat_map(|role| &analysis.stock().reserved_on[role]);
                self.judge_each(analysis, (*common).clone(), agents.copied())
            }
            _ => self.judge_each(analysis, Supply::ample(scope), analysis.agents.indices()),
        })
    }

    fn judge_each(&self, analysis: &Analysis, mut supply: Supply, agents: impl Iterator<Item = AgentId>) -> Supply {
        let stock = analysis.stock();
        let is_many = self.holder.is_none() && agents.size_hint().1 != Some(1);
        let mut by_class = vec![None; if is_many { stock.classes() } else { 0 }];
        // Nothing is known of the resources of an agent that is not back.
        for agent in agents.filter(|&agent| analysis.agents[agent].state != AgentState::Recovered) {
            let judge = || self.judge(analysis, agent);
            supply.set(
                agent,
                by_class.get_mut(stock.class(agent)).map_or_else(judge, |known| *known.get_or_insert_with(judge)),
            );
        }
        supply
    }

    fn judge(&self, analysis: &Analysis, agent: AgentId) -> Outcome {
        let (policy, lots) = (&analysis.policy, analysis.stock().on(agent));
        let parts = self.parts(analysis, agent);
        let shortage = parts.shortage(policy, &self.minimum, &self.rooms[0], Luck::Best);
        let passes = |parts: &Parts, room, luck| self.minimum.admits(&parts.offer(policy, room, luck));
        let own_offers = self.holder.map_or(&[][..], |holder| analysis.frameworks[holder].offers_on(agent));
        let own = |lot: &Lot| {
            own_offers
                .iter()
                .map(|offer| amount_of_kind(&analysis.bags[offer.resources], lot.kind))
                .fold(0, Milli::saturating_add)
        };
        let offers_matter = analysis.agents[agent].offered != EMPTY_BAG || self.rooms[0] != self.rooms[1];
        let held = || !passes(&Parts::gather(analysis, lots, self, own), &self.rooms[1], Luck::Best);
        Outcome {
            shortage,
            held: shortage.is_none() && offers_matter && held(),
            by_luck: shortage.is_none() && parts.depends_on_luck() && !passes(&parts, &self.rooms[0], Luck::Worst),
        }
    }
}

impl Supply {
    fn ample(scope: Range<usize>) -> Self {
        let [nothing, capabilities, minimum, limit, headroom, held, by_luck] =
            [(); 7].map(|()| AgentSet::none(scope.clone()));
        Self { nothing, capabilities, minimum, limit, headroom, held, by_luck }
    }

    fn set(&mut self, agent: AgentId, Outcome { shortage, held, by_luck }: Outcome) {
        self.nothing.set(agent, shortage.nothing);
        self.capabilities.set(agent, shortage.capabilities);
        self.minimum.set(agent, shortage.minimum);
        self.limit.set(agent, shortage.limit);
        self.headroom.set(agent, shortage.headroom);
        self.held.set(agent, held);
        self.by_luck.set(agent, by_luck);
    }
}
