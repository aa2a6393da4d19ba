//! Marathon's rules as the placement engine takes them.

use super::case::{Case, Phase};
use super::rules::Rule;
use super::setting::Setting;
use crate::cluster::{AgentId, AgentSet};
use crate::constraints::Outcome;
use crate::explain::placement::{Access, Ground};

impl Setting<'_> {
    /// The agents that pass all of its rules but those of room and of counts.
    pub fn ground(&self) -> Ground {
        let (cluster, case) = (self.cluster, Case::new(self, self.spec.clone(), Phase::Present));
        let access = Access { request: self.mesos.request().clone(), kinds: case.is_accepted.clone() };
        let Ground { access, hosts, mut is_sure } = Ground::of(cluster, &self.mesos, access);
        let mut rules = case.rules();
        rules.retain(|rule| matches!(rule, Rule::Constraint(_) | Rule::Maintenance | Rule::Region | Rule::GpuAgent));
        let is_its_kind = |agent: AgentId| {
            cluster.inventory().on(agent).iter().any(|lot| access.kinds[lot.kind]) && case.lacking_port(agent).is_none()
        };
        let hosts = AgentSet::matching(cluster.everyone(), |agent| {
            let outcome = (hosts.contains(agent) && is_its_kind(agent))
                .then(|| rules.iter().map(|&rule| case.outcome(rule, agent)).fold(Outcome::Passes, Outcome::max));
            is_sure &= outcome != Some(Outcome::Doubt);
            outcome.is_some_and(|outcome| outcome != Outcome::Fails)
        });
        let is_heard =
            access.request.state.is_connected() && self.source.is_some_and(|(marathon, _)| !marathon.is_stale);
        Ground { access, hosts, is_sure: is_sure && is_heard }
    }
}
