//! The cluster once some agents no longer run anything. They keep their places, so that every index stays valid.

use crate::cluster::*;
use crate::gates::Analysis;

#[derive(Clone, Copy, PartialEq)]
pub enum Departure {
    /// Their resources and reservations go with them.
    Gone,
    /// The allocator still counts their resources towards guarantees, and their reservations against quota.
    Drained,
}

pub fn without(cluster: &Cluster, agents: &AgentSet, departure: Departure) -> Cluster {
    let mut after = cluster.clone();
    for id in agents.iter() {
        let agent = &mut after.agents[id];
        (agent.allocated, agent.offered, agent.tasks, agent.executors) = (EMPTY_BAG, EMPTY_BAG, Some(0), 0);
        (agent.state, agent.drain) = (AgentState::Drained, None);
        if departure == Departure::Gone {
            agent.total = EMPTY_BAG;
        }
    }
    after.reservation_uses.retain(|used| !agents.contains(used.agent));
    after.frameworks.iter_mut().for_each(|framework| framework.offers.retain(|offer| !agents.contains(offer.agent)));
    after
}

/// The cluster once these agents have been reactivated.
pub(crate) fn reopened(cluster: &Analysis, agents: &[AgentId]) -> Analysis {
    if agents.is_empty() {
        return cluster.clone();
    }
    let mut later = Cluster::clone(cluster);
    for &id in agents {
        let agent = &mut later.agents[id];
        (agent.state, agent.drain) = (AgentState::Active, None);
    }
    Analysis::new(later)
}
