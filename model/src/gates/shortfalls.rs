//! Which agents have too little to offer on given terms, and why.

use super::inventory::{Inventory, Lot, amount_of_kind};
use super::offer::{DiskOrder, Parts, Shortage};
use super::terms::Terms;
use crate::cluster::*;
use std::ops::Range;

#[derive(Clone)]
pub struct Shortfalls {
    pub nothing: AgentSet,
    pub capabilities: AgentSet,
    pub minimum: AgentSet,
    pub limit: AgentSet,
    pub headroom: AgentSet,
    /// Enough, but only once other frameworks return their offers.
    pub held: AgentSet,
    /// Enough, but only if Mesos happens to fit its disks well.
    pub by_disk_order: AgentSet,
}

#[derive(Clone, Copy)]
struct Judged {
    shortage: Shortage,
    held: bool,
    by_disk_order: bool,
}

impl Shortfalls {
    pub fn none(scope: Range<usize>) -> Self {
        let [nothing, capabilities, minimum, limit, headroom, held, by_disk_order] =
            [(); 7].map(|()| AgentSet::none(scope.clone()));
        Self { nothing, capabilities, minimum, limit, headroom, held, by_disk_order }
    }

    /// With these agents judged afresh.
    pub fn judging(
        mut self,
        cluster: &Cluster,
        inventory: &Inventory,
        terms: &Terms,
        agents: impl Iterator<Item = AgentId>,
    ) -> Self {
        let (_, most_agents) = agents.size_hint();
        let is_many = terms.holder.is_none() && most_agents != Some(1);
        let mut by_class = vec![None; if is_many { inventory.classes() } else { 0 }];
        // Nothing is known of the resources of an agent that is not back.
        for agent in agents.filter(|&agent| cluster.agents[agent].state != AgentState::Recovered) {
            let judge = || judge(cluster, inventory.on(agent), terms, agent);
            let outcome = match by_class.get_mut(inventory.class(agent)) {
                Some(known) => *known.get_or_insert_with(judge),
                None => judge(),
            };
            self.set(agent, outcome);
        }
        self
    }

    fn set(&mut self, agent: AgentId, Judged { shortage, held, by_disk_order }: Judged) {
        self.nothing.set(agent, shortage.nothing);
        self.capabilities.set(agent, shortage.capabilities);
        self.minimum.set(agent, shortage.minimum);
        self.limit.set(agent, shortage.limit);
        self.headroom.set(agent, shortage.headroom);
        self.held.set(agent, held);
        self.by_disk_order.set(agent, by_disk_order);
    }
}

fn judge(cluster: &Cluster, lots: &[Lot], terms: &Terms, agent: AgentId) -> Judged {
    let policy = &cluster.policy;
    let parts = Parts::gather(cluster, lots, terms, |lot| lot.offered);
    let shortage = parts.shortage(policy, &terms.minimum, &terms.room, DiskOrder::Best);
    let passes = |parts: &Parts, room, order| terms.minimum.admits(&parts.offer(policy, room, order));
    let own_offers = terms.holder.map_or(&[][..], |holder| cluster.frameworks[holder].offers_on(agent));
    let own = |lot: &Lot| {
        let amounts = own_offers.iter().map(|offer| amount_of_kind(&cluster.bags[offer.resources], lot.kind));
        amounts.fold(0, Milli::saturating_add)
    };
    let offers_matter = cluster.agents[agent].offered != EMPTY_BAG || terms.room != terms.room_now;
    let held = || !passes(&Parts::gather(cluster, lots, terms, own), &terms.room_now, DiskOrder::Best);
    let by_disk_order = || parts.depends_on_disk_order() && !passes(&parts, &terms.room, DiskOrder::Worst);
    Judged {
        shortage,
        held: shortage.is_none() && offers_matter && held(),
        by_disk_order: shortage.is_none() && by_disk_order(),
    }
}
