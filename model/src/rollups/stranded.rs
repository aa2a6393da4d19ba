//! Idle resources that no connected framework could be offered, even if the suppressed ones woke up.

use super::Outlook;
use crate::cluster::*;
use crate::gates::{Analysis, Lot, Returned};
use crate::order::Ordered;
use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Each idle resource is counted once, under the first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Cause {
    Draining,
    Deactivated,
    Disconnected,
    NoFramework,
    UnusedRole,
    TooSmall,
    RemoteRegion,
    GpuAgent,
    Constraints,
    Quota,
    Other,
}

impl Cause {
    /// For metrics and filters.
    pub fn name(self) -> &'static str {
        let (name, _) = self.words();
        name
    }

    pub fn label(self) -> &'static str {
        let (_, label) = self.words();
        label
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Draining => ("draining", "On draining or drained agents"),
            Self::Deactivated => ("deactivated", "On deactivated agents"),
            Self::Disconnected => ("disconnected", "On disconnected agents"),
            Self::NoFramework => ("no_framework", "No framework is connected"),
            Self::UnusedRole => ("unused_role", "Reserved for roles with no connected framework"),
            Self::TooSmall => ("too_small", "Leftovers under the minimum offer"),
            Self::RemoteRegion => ("remote_region", "In a remote region that no framework can use"),
            Self::GpuAgent => ("gpu_agent", "On GPU agents that no framework can use"),
            Self::Constraints => ("constraints", "Excluded by every framework's constraints"),
            Self::Quota => ("quota", "Held back by limits or guarantees"),
            Self::Other => ("other", "Needs a capability, or is under the frameworks' own minimums"),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stranded {
    /// Sorted by agent.
    parts: Vec<StrandedPart>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StrandedPart {
    pub agent: AgentId,
    pub cause: Cause,
    pub amounts: Quantities,
}

/// All that is stranded for one cause.
pub struct CauseTotal {
    pub cause: Cause,
    pub agents: usize,
    pub amounts: Quantities,
}

impl Stranded {
    pub fn iter(&self) -> impl Iterator<Item = &StrandedPart> {
        self.parts.iter()
    }

    pub fn on(&self, agent: AgentId) -> impl Iterator<Item = (Cause, &Quantities)> {
        let from = self.parts.partition_point(|part| part.agent < agent);
        self.parts[from..].iter().take_while(move |part| part.agent == agent).map(|part| (part.cause, &part.amounts))
    }

    pub fn total(&self) -> Quantities {
        self.parts.iter().map(|part| &part.amounts).sum()
    }

    /// The most CPU first.
    pub fn by_cause(&self) -> Vec<CauseTotal> {
        let groups = self.parts.iter().into_group_map_by(|part| part.cause).into_iter();
        let totals = groups.map(|(cause, parts)| CauseTotal {
            cause,
            agents: parts.len(),
            amounts: parts.into_iter().map(|part| &part.amounts).sum(),
        });
        totals.ordered_by_key(|total| (-total.amounts.get(CPUS), total.cause)).collect()
    }
}

/// Framework roles that want the same kinds of resources, with the agents that any of them gets.
struct Demand {
    role: RoleId,
    capabilities: Capabilities,
    /// The names that quota cuts to nothing.
    capped: Vec<NameId>,
    open: AgentSet,
    eligible: AgentSet,
}

/// For one sort of lot, the agents where someone would be offered it, would but for quota, or is eligible.
struct Takers {
    in_role: bool,
    open: AgentSet,
    but_for_quota: AgentSet,
    eligible: AgentSet,
}

pub(crate) fn stranded(analysis: &Analysis, outlooks: &[Outlook]) -> Stranded {
    let demands = demands(analysis, outlooks);
    let mut takers: HashMap<(Option<RoleId>, Traits, NameId), Takers> = HashMap::default();
    let mut parts: Vec<StrandedPart> = Vec::new();
    for agent in analysis.agents.indices() {
        let first = parts.len();
        for lot in analysis.inventory().on(agent).iter().filter(|lot| lot.untouched() > 0 && !lot.traits.revocable) {
            let takers =
                takers.entry((lot.owner, lot.traits, lot.name)).or_insert_with(|| takers_of(analysis, &demands, lot));
            if takers.open.contains(agent) {
                continue;
            }
            let cause = if demands.is_empty() { Cause::NoFramework } else { cause_of(analysis, agent, lot, takers) };
            match parts[first..].iter_mut().find(|part| part.cause == cause) {
                Some(part) => part.amounts.add(lot.name, lot.untouched()),
                None => parts.push(StrandedPart {
                    agent,
                    cause,
                    amounts: [(lot.name, lot.untouched())].into_iter().collect(),
                }),
            }
        }
    }
    Stranded { parts }
}

fn demands(analysis: &Analysis, outlooks: &[Outlook]) -> Vec<Demand> {
    let mut demands: HashMap<(RoleId, Capabilities), Demand> = HashMap::default();
    for outlook in outlooks.iter().filter(|outlook| outlook.request.state.is_connected()) {
        let (role, capabilities) = (outlook.reach.role, outlook.request.capabilities);
        let demand = demands.entry((role, capabilities)).or_insert_with(|| {
            let room = analysis.accounts().room(analysis, &outlook.request, Returned::All);
            let capped =
                room.limit.iter().chain(room.surplus.iter()).map(|(name, _)| name).filter(|&name| room.cap(name) == 0);
            let none = || AgentSet::none(analysis.everyone());
            Demand { role, capabilities, capped: capped.collect(), open: none(), eligible: none() }
        });
        demand.open.add(&outlook.open_when_awake);
        demand.eligible.add(&outlook.eligible);
    }
    demands.into_values().collect()
}

fn takers_of(analysis: &Analysis, demands: &[Demand], lot: &Lot) -> Takers {
    let none = || AgentSet::none(analysis.everyone());
    let mut takers = Takers { in_role: false, open: none(), but_for_quota: none(), eligible: none() };
    for demand in demands.iter().filter(|demand| lot.owner.is_none_or(|owner| analysis.is_within(demand.role, owner))) {
        takers.in_role = true;
        takers.eligible.add(&demand.eligible);
        if lot.is_rationed() && demand.capped.contains(&lot.name) {
            takers.but_for_quota.add(&demand.eligible);
        } else if demand.capabilities.lacking_for(lot.traits).is_none() {
            takers.open.add(&demand.open);
            if !demand.capped.is_empty() && lot.owner.is_none() {
                takers.but_for_quota.add(&demand.eligible);
            }
        }
    }
    takers
}

fn cause_of(analysis: &Analysis, agent: AgentId, lot: &Lot, takers: &Takers) -> Cause {
    let beside =
        analysis.inventory().on(agent).iter().filter(|other| other.owner.is_none() || other.owner == lot.owner);
    let is_too_small =
        || !analysis.policy.minimum.admits(&beside.map(|other| (other.name, other.available(other.offered))).collect());
    match analysis.agents[agent].state {
        AgentState::Draining | AgentState::Drained => Cause::Draining,
        AgentState::Deactivated => Cause::Deactivated,
        AgentState::Disconnected | AgentState::Recovered => Cause::Disconnected,
        AgentState::Active if !takers.in_role => Cause::UnusedRole,
        AgentState::Active if is_too_small() => Cause::TooSmall,
        AgentState::Active if takers.but_for_quota.contains(agent) => Cause::Quota,
        AgentState::Active if analysis.is_remote(agent) => Cause::RemoteRegion,
        AgentState::Active
            if analysis.policy.filter_gpu_agents && analysis.amount(analysis.agents[agent].total, GPUS) > 0 =>
        {
            Cause::GpuAgent
        }
        AgentState::Active if !takers.eligible.contains(agent) => Cause::Constraints,
        AgentState::Active => Cause::Other,
    }
}
