use super::offer::{DiskOrder, Parts};
use super::shortfalls::Shortfalls;
use super::terms::Terms;
use super::{Analysis, Request, Returned, Room};
use crate::cluster::{Agent, AgentId, AgentSet, Appetite, Capability, Constraint, Milli, Quantities};
use crate::constraints::Pattern;
use crate::memo::Memo;
use std::ops::Range;
use std::sync::Arc;

/// One request set against the agents in a scope: all that a gate may look at.
pub struct Case {
    pub cluster: Analysis,
    pub request: Request,
    pub scope: Range<usize>,
    pub(super) terms: Terms,
    pub(super) shortfalls: Arc<Shortfalls>,
    pub(super) lax_patterns: Memo<Constraint, Option<Pattern>>,
}

impl Case {
    pub(super) fn new(analysis: &Analysis, request: Request, scope: Range<usize>) -> Self {
        let terms = Terms::new(analysis, analysis.inventory(), analysis.accounts(), &request);
        let shortfalls = analysis.shortfalls(&terms, scope.clone());
        Self { cluster: analysis.clone(), request, scope, terms, shortfalls, lax_patterns: Memo::default() }
    }

    pub fn none(&self) -> AgentSet {
        AgentSet::none(self.scope.clone())
    }

    pub fn all_if(&self, condition: bool) -> AgentSet {
        if condition { AgentSet::all(self.scope.clone()) } else { self.none() }
    }

    /// The agents with a trait that does not depend on the request. `key` names it, so that it is worked out once.
    pub fn agents_with(&self, key: &'static str, test: impl Fn(AgentId, &Agent) -> bool) -> AgentSet {
        let select = || AgentSet::matching(self.scope.clone(), |id| test(id, &self.cluster.agents[id]));
        if self.scope == self.cluster.everyone() {
            (*self.cluster.selections().get(&key, select)).clone()
        } else {
            select()
        }
    }

    pub fn lacks(&self, capability: Capability) -> bool {
        !self.request.capabilities.has(capability)
    }

    pub fn appetite(&self) -> &Appetite {
        static UNKNOWN: Appetite = Appetite::UNKNOWN;
        self.request.framework.map_or(&UNKNOWN, |id| &self.cluster.frameworks[id].appetite)
    }

    /// Of CPU and of memory, for one task.
    pub fn least_on(&self, agent: AgentId) -> [Milli; 2] {
        self.appetite().least_on(agent)
    }

    /// The agents with a reservation that the role reaches, or with revocable resources that the framework takes.
    pub fn with_unrationed(&self) -> AgentSet {
        let inventory = self.cluster.inventory();
        let mut agents = if self.lacks(Capability::Revocable) {
            self.none()
        } else {
            self.agents_with("with revocable lots", |agent, _| {
                inventory.on(agent).iter().any(|lot| lot.traits.revocable)
            })
        };
        let owners = self.terms.reserver.into_iter().flat_map(|role| self.cluster.lineage(role));
        let reserved = owners.flat_map(|role| &inventory.reserved_on[role]);
        reserved.filter(|agent| self.scope.contains(&agent.index())).for_each(|&agent| agents.insert(agent));
        agents
    }

    /// With every offer returned.
    pub fn room(&self) -> Room {
        self.cluster.accounts().room(&self.cluster, &self.request, Returned::All)
    }

    /// How many tasks of a size can be launched one after another before what is left is under the minimum offer.
    pub fn launches_above_minimum(&self, agent: AgentId, size: &Quantities) -> u64 {
        let free = self.parts(agent).reach;
        let launches = |least: &Quantities| {
            let taken = size.iter().filter(|&(name, _)| least.get(name) > 0);
            taken.map(|(name, asked)| ((free.get(name) - least.get(name)) / asked) as u64 + 1).min().unwrap_or(u64::MAX)
        };
        self.terms
            .minimum
            .alternatives
            .iter()
            .filter(|least| free.covers(least))
            .map(launches)
            .max()
            .unwrap_or(u64::MAX)
    }

    /// With every offer returned.
    pub(super) fn parts(&self, agent: AgentId) -> Parts {
        Parts::gather(&self.cluster, self.cluster.inventory().on(agent), &self.terms, |lot| lot.offered)
    }

    pub(super) fn offer(&self, agent: AgentId) -> Quantities {
        self.parts(agent).offer(&self.cluster.policy, &self.terms.room, DiskOrder::Best)
    }

    /// Leaves out the agents where a reservation that ACLs hide could make up the shortage.
    pub(super) fn surely(&self, short: &AgentSet) -> AgentSet {
        let cluster = &self.cluster;
        let mut lineage = self.request.role.nearest.into_iter().flat_map(|role| cluster.lineage(role));
        if cluster.coverage.partial_view && lineage.any(|role| !cluster.roles[role].is_listed) {
            short.clone().without(&self.agents_with("partly hidden", |_, agent| agent.partly_hidden))
        } else {
            short.clone()
        }
    }
}
