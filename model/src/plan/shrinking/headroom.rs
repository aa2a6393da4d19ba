//! How much of the cluster's CPU and memory can go before too little of the rest is free.

use crate::cluster::*;
use crate::plan::percent::Percent;

#[derive(Clone)]
pub(super) struct Headroom<'a> {
    cluster: &'a Cluster,
    /// What the hosts that stay must have together, of [`ESSENTIALS`].
    pub needed: [f64; 2],
    /// What they have.
    left: [f64; 2],
}

/// A host that takes no work adds nothing.
pub(super) fn capacity(cluster: &Cluster, agent: AgentId) -> [f64; 2] {
    let agent = &cluster.agents[agent];
    ESSENTIALS
        .map(|name| if agent.state == AgentState::Active { cluster.firm_amount(agent.total, name) as f64 } else { 0.0 })
}

impl<'a> Headroom<'a> {
    pub fn new(cluster: &'a Cluster, free: Percent) -> Self {
        let allocated =
            |name| cluster.agents.iter().map(|agent| cluster.firm_amount(agent.allocated, name) as f64).sum::<f64>();
        let needed = ESSENTIALS.map(|name| {
            Some(allocated(name)).filter(|&sum| sum > 0.0).map_or(0.0, |sum| (sum / (1.0 - free.of(1.0))).floor())
        });
        Self {
            cluster,
            needed,
            left: [0, 1].map(|place| cluster.agents.indices().map(|agent| capacity(cluster, agent)[place]).sum()),
        }
    }

    pub fn is_met(&self) -> bool {
        self.left.iter().zip(self.needed).all(|(&left, needed)| left >= needed)
    }

    /// Takes the host away, unless that would leave too little.
    pub fn take(&mut self, agent: AgentId) -> bool {
        let own = capacity(self.cluster, agent);
        let without = Self { left: [0, 1].map(|place| self.left[place] - own[place]), ..*self };
        let is_allowed = without.is_met();
        if is_allowed {
            *self = without;
        }
        is_allowed
    }
}
