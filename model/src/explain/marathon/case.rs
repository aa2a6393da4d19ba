//! One definition set against the agents: all that a rule may look at.

use super::setting::{Setting, resident_of};
use crate::cluster::*;
use crate::constraints::Judge;
use crate::explain::placement::{Batch, Free, allowed, is_usable};
use crate::gates::Room;
use foldhash::HashMap;
use index_vec::IndexVec;
use itertools::Itertools;

/// What has become of the instances that run now.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Present,
    /// An edit is being deployed. They still hold their resources, but no longer count for constraints.
    Deploying,
    /// They have all been stopped.
    Deployed,
}

pub(super) struct Case<'a> {
    pub setting: &'a Setting<'a>,
    pub spec: Spec,
    pub judges: Vec<Judge>,
    pub accepted_roles: Vec<&'a str>,
    /// With its ports and the volumes on the root disk.
    pub size: Quantities,
    /// Each missing instance has a reservation, and can run nowhere else.
    pub awaits_its_reservations: bool,
    room: Room,
    pub is_accepted: IndexVec<KindId, bool>,
    /// By the place of each lot, as the placement engine counts it. What is given back is negative.
    taken: HashMap<AgentId, Vec<Milli>>,
}

impl<'a> Case<'a> {
    pub fn new(setting: &'a Setting<'a>, spec: Spec, phase: Phase) -> Self {
        let (cluster, request) = (setting.cluster, setting.mesos.request());
        let placed = if phase == Phase::Present { setting.current() } else { Vec::new() };
        let judges = spec.constraints.iter().map(|one| setting.judges.judge(one, &placed, spec.instances)).collect();
        let accepts = |role: &str| match setting.source {
            None => true,
            // It can reserve only what nobody has reserved.
            Some(_) if spec.is_resident() => role == "*",
            Some(_) if !spec.accepted_roles.is_empty() => spec.accepted_roles.iter().any(|one| one == role),
            Some((marathon, _)) => role == "*" || (role == setting.role() && !marathon.accepts_only_unreserved),
        };
        let is_accepted = |kind: &Kind| {
            let is_marathons = || kind.source.is_none() && resident_of(cluster, kind.stack).is_none();
            is_usable(cluster, request, kind)
                && accepts(kind.owner.map_or("*", |role| &cluster.roles[role].name))
                && (setting.source.is_none() || is_marathons())
        };
        let mut taken: HashMap<AgentId, Vec<Milli>> = HashMap::default();
        for instance in setting.instances.iter().filter(|_| phase == Phase::Deployed) {
            let lots = cluster.inventory().on(instance.agent);
            let amounts = taken.entry(instance.agent).or_insert_with(|| vec![0; lots.len()]);
            for resource in &instance.resources {
                lots.iter()
                    .positions(|lot| lot.kind == resource.kind)
                    .for_each(|place| amounts[place] -= resource.amount);
            }
        }
        Self {
            accepted_roles: ["*"]
                .into_iter()
                .chain(cluster.roles.iter().map(|role| &*role.name))
                .filter(|role| accepts(role))
                .unique()
                .collect(),
            size: spec.needs(),
            awaits_its_reservations: spec.is_resident() && setting.missing() > 0 && setting.unreserved() == 0,
            room: setting.mesos.case.room(),
            is_accepted: cluster.kinds.iter().map(is_accepted).collect(),
            setting,
            spec,
            judges,
            taken,
        }
    }

    /// An instance that comes back to its reservation finds its volumes there.
    pub fn asked(&self, agent: AgentId, name: NameId) -> Milli {
        if name == DISK && self.is_home(agent) { self.spec.size.get(DISK) } else { self.size.get(name) }
    }

    pub fn is_home(&self, agent: AgentId) -> bool {
        self.setting.homes.contains_key(&agent)
    }

    fn counts(&self, agent: AgentId, id: KindId) -> bool {
        let kind = &self.setting.cluster.kinds[id];
        self.setting
            .homes
            .get(&agent)
            .map_or(self.is_accepted[id], |stacks| stacks.contains(&kind.stack) && kind.volume.is_none())
    }

    /// Of each lot that the app would take from. Outstanding offers count as free.
    pub fn free_lots(&self, agent: AgentId) -> impl Iterator<Item = (NameId, Milli)> {
        let (lots, taken) = (self.setting.cluster.inventory().on(agent), self.taken.get(&agent));
        let usable = lots.iter().enumerate().filter(move |(_, lot)| self.counts(agent, lot.kind));
        usable.map(move |(place, lot)| (lot.name, lot.available(lot.offered) - taken.map_or(0, |taken| taken[place])))
    }

    pub fn free(&self, agent: AgentId, name: NameId) -> Milli {
        self.free_lots(agent).filter(|&(its, _)| its == name).fold(0, |sum, (_, amount)| sum.saturating_add(amount))
    }

    /// Whether the agent has the port for this app, and whether something holds it.
    pub fn port_on(&self, agent: AgentId, port: u16) -> (bool, bool) {
        let (cluster, port) = (self.setting.cluster, u64::from(port));
        let has_it = |bag: BagId| {
            let lists = cluster.bags[bag]
                .iter()
                .filter(|one| cluster.kinds[one.kind].name == PORTS && self.counts(agent, one.kind));
            lists
                .filter_map(|one| one.detail.members())
                .flat_map(|list| &cluster.members[list])
                .any(|&(first, last)| (first..=last).contains(&port))
        };
        let is_given_back =
            self.taken.contains_key(&agent) && self.setting.spec.fixed_ports().any(|old| u64::from(old) == port);
        (has_it(cluster.agents[agent].total), has_it(cluster.agents[agent].allocated) && !is_given_back)
    }

    /// How many instances the agent has room for, before quota and constraints.
    pub fn copies(&self, agent: AgentId) -> u64 {
        let by_size = self
            .size
            .iter()
            .map(|(name, asked)| (self.free(agent, name) / asked).max(0) as u64)
            .min()
            .unwrap_or(u64::MAX);
        match self.setting.homes.get(&agent) {
            Some(stacks) => stacks.len() as u64,
            None if self.spec.fixed_ports().next().is_some() => by_size.min(1),
            None => by_size,
        }
    }

    pub fn is_rationed(&self) -> bool {
        self.size.iter().any(|(name, _)| self.room.cap(name) < Milli::MAX)
    }

    /// What so many instances on the agent would cost in quota.
    pub fn batches(&self, agent: AgentId, copies: u64) -> Vec<Batch> {
        if self.is_home(agent) {
            return vec![(Quantities::default(), copies)];
        }
        let (cluster, taken) = (self.setting.cluster, self.taken.get(&agent).map_or(&[][..], Vec::as_slice));
        Free::after(taken, cluster, agent, &self.size, |kind| self.is_accepted[kind]).batches(&self.size, copies)
    }

    /// How many of them quota allows. Instances that have been stopped give theirs back.
    pub fn affordable(&self, batches: Vec<Batch>) -> u64 {
        let cluster = self.setting.cluster;
        let given_back =
            self.taken.iter().flat_map(|(&agent, amounts)| cluster.inventory().on(agent).iter().zip(amounts));
        let given_back: Quantities =
            given_back.filter(|(lot, _)| lot.is_rationed()).map(|(lot, amount)| (lot.name, -amount)).collect();
        let limit = self
            .size
            .iter()
            .map(|(name, _)| (name, self.room.cap(name).saturating_add(given_back.get(name))))
            .collect();
        allowed(batches, &Room { limit, ..Room::default() }, u64::MAX).0
    }

    /// What quota leaves of each resource that it leaves too little of.
    pub fn tight_quota(&self) -> impl Iterator<Item = (NameId, Milli)> {
        self.size
            .iter()
            .filter(|&(name, asked)| self.room.cap(name) < asked)
            .map(|(name, _)| (name, self.room.cap(name)))
    }
}
