//! One way in which the work of closed hosts can start again, built step by step and undone again.

use super::work::{ClassId, ServiceId, UnitId, Work};
use crate::cluster::*;
use crate::constraints::Counters;
use crate::explain::{Departure, Placer};
use crate::order::Ordered;
use foldhash::{HashMap, HashSet};
use std::cell::Cell;
use std::cmp::Reverse;

/// Why an instance finds no host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hindrance {
    Volume,
    UnknownRole,
    NoHost,
    NoRoom,
    Quota,
    /// Its constraints, or its own ports, allow no more on the hosts that have room.
    Spread,
}

pub(super) type Fate = Result<AgentId, Hindrance>;

pub(super) struct Packing<'a> {
    pub work: &'a Work<'a>,
    pub placer: Placer<'a>,
    pub closed: AgentSet,
    /// The waiting instances that could start now, or once quota is free. They compete with those that move.
    pub hopeful: Vec<(ServiceId, ClassId, usize)>,
    /// In which hosts are tried.
    order: Vec<AgentId>,
    /// Where in that order each class last found a host.
    cursors: HashMap<ClassId, usize>,
    counters: HashMap<ServiceId, Counters>,
    ports: HashSet<(AgentId, u16)>,
    /// The classes that no host can take, each with the length that the journal had when that was seen.
    hopeless: HashMap<ClassId, (usize, Hindrance)>,
    /// The same for a lack of quota, which lasts only until any work stops.
    over_quota: HashSet<ClassId>,
    journal: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Step {
    Closed(AgentId),
    Placed(ServiceId, AgentId),
    Evicted(ServiceId, AgentId),
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    steps: usize,
    of_placer: usize,
}

impl<'a> Packing<'a> {
    /// The `last` hosts take work only if the others do not, and then in that order.
    pub fn new(work: &'a Work<'a>, last: &[AgentId]) -> Self {
        let cluster = work.cluster;
        let is_last = AgentSet::of(cluster.everyone(), last.iter().copied());
        // Offers come in no order, and hosts that are named alike are often in one rack.
        let scattered = cluster.agents.indices().ordered_by_key(|agent| (agent.index() as u32).reverse_bits());
        let mut packing = Self {
            work,
            placer: Placer::new(cluster),
            closed: AgentSet::none(cluster.everyone()),
            hopeful: Vec::new(),
            order: scattered.filter(|&agent| !is_last.contains(agent)).chain(last.iter().copied()).collect(),
            cursors: HashMap::default(),
            counters: HashMap::default(),
            ports: HashSet::default(),
            hopeless: HashMap::default(),
            over_quota: HashSet::default(),
            journal: Vec::new(),
        };
        for (service, (class, waiting)) in
            work.services.iter_enumerated().filter_map(|(id, one)| Some((id, one.waiting?)))
        {
            let (starting, hindrance) = packing.try_out(|packing| packing.place_many(service, class, waiting));
            let number = if hindrance == Some(Hindrance::Quota) { waiting } else { starting };
            packing.hopeful.extend((number > 0).then_some((service, class, number)));
        }
        // Once hosts have closed, the same class may fail for another cause.
        packing.hopeless.clear();
        packing
    }

    /// Places the waiting instances that can start, and gives how many do of each service.
    pub fn start_hopeful(&mut self) -> Vec<(ServiceId, usize)> {
        let hopeful = self.hopeful.clone().into_iter();
        hopeful.map(|(service, class, number)| (service, self.place_many(service, class, number).0)).collect()
    }

    /// Stops the work on a host, and keeps other work from it.
    pub fn close(&mut self, agent: AgentId, departure: Departure) {
        if self.closed.contains(agent) {
            return;
        }
        let cluster = self.work.cluster;
        self.placer.release(&cluster.bags[cluster.agents[agent].allocated]);
        if departure == Departure::Gone {
            self.placer.write_off(agent);
        }
        self.over_quota.clear();
        self.take(Step::Closed(agent));
    }

    pub fn closed_hosts(&self) -> impl Iterator<Item = AgentId> {
        self.journal.iter().filter_map(|step| if let Step::Closed(agent) = *step { Some(agent) } else { None })
    }

    /// The largest first, which is the order in which they are placed.
    pub fn units_on(&self, agents: impl Iterator<Item = AgentId>) -> Vec<UnitId> {
        let work = self.work;
        let size = |&unit: &UnitId| {
            work.units[unit].class.map(|class| ESSENTIALS.map(|name| work.class_of(class).size.get(name)))
        };
        agents
            .flat_map(|agent| work.on_agent[agent].iter().copied())
            .ordered_by_key(|unit| (Reverse(size(unit)), *unit))
            .collect()
    }

    pub fn counters(&mut self, service: ServiceId) -> &mut Counters {
        self.counters.entry(service).or_insert_with(|| self.work.counters(service))
    }

    /// For a unit on a closed host.
    pub fn restart(&mut self, unit: UnitId) -> Fate {
        let unit = &self.work.units[unit];
        if unit.is_pinned {
            return Err(Hindrance::Volume);
        }
        self.place(unit.service, unit.class.ok_or(Hindrance::UnknownRole)?)
    }

    /// For a unit that was placed on a host which has closed since. It gets no quota back.
    pub fn evict(&mut self, unit: UnitId, from: AgentId) {
        self.take(Step::Evicted(self.work.units[unit].service, from));
    }

    /// Gives how many start, and what holds the rest.
    pub fn place_many(&mut self, service: ServiceId, class: ClassId, number: usize) -> (usize, Option<Hindrance>) {
        let failure = (0..number).find_map(|placed| Some((placed, self.place(service, class).err()?)));
        failure.map_or((number, None), |(placed, hindrance)| (placed, Some(hindrance)))
    }

    fn place(&mut self, service: ServiceId, class: ClassId) -> Fate {
        if let Some(&(_, hindrance)) = self.hopeless.get(&class) {
            return Err(hindrance);
        } else if self.over_quota.contains(&class) {
            return Err(Hindrance::Quota);
        }
        let work = self.work;
        let (ground, size, spec) = (work.ground(class), &work.class_of(class).size, work.services[service].spec);
        let (start, tried, has_host, mut was_refused) =
            (self.cursors.get(&class).copied().unwrap_or(0), Cell::new(0), Cell::new(false), false);
        let found = {
            let admits = self.counters.entry(service).or_insert_with(|| work.counters(service)).admission();
            let has_ports = |agent| {
                spec.iter().flat_map(|spec| spec.fixed_ports()).all(|port| !self.ports.contains(&(agent, port)))
            };
            let places = (start..self.order.len()).chain(0..start).inspect(|&place| tried.set(place));
            let hosts = places
                .map(|place| self.order[place])
                .filter(|&agent| ground.hosts.contains(agent) && !self.closed.contains(agent));
            self.placer.take(&ground.access, size, hosts.inspect(|_| has_host.set(true)), |agent| {
                let is_admitted = admits(agent) && has_ports(agent);
                was_refused |= !is_admitted;
                is_admitted
            })
        };
        if let Some(agent) = found {
            self.cursors.insert(class, tried.get());
            self.take(Step::Placed(service, agent));
            return Ok(agent);
        }
        let room = self.placer.room(&ground.access);
        let hindrance = match () {
            () if !has_host.get() => Hindrance::NoHost,
            () if was_refused => return Err(Hindrance::Spread),
            () if size.iter().any(|(name, asked)| room.cap(name) < asked) => {
                self.over_quota.insert(class);
                return Err(Hindrance::Quota);
            }
            () => Hindrance::NoRoom,
        };
        self.hopeless.insert(class, (self.journal.len(), hindrance));
        Err(hindrance)
    }

    pub fn mark(&self) -> Mark {
        Mark { steps: self.journal.len(), of_placer: self.placer.mark() }
    }

    pub fn rewind(&mut self, mark: Mark) {
        for step in self.journal.split_off(mark.steps).into_iter().rev() {
            self.apply(step, false);
        }
        self.placer.rewind(mark.of_placer);
        self.hopeless.retain(|_, &mut (seen_at, _)| seen_at <= mark.steps);
        self.over_quota.clear();
    }

    /// Goes back to a mark, and tries hosts from the first again.
    pub fn start_over(&mut self, mark: Mark) {
        self.rewind(mark);
        self.cursors.clear();
    }

    /// From now on, these hosts take work before any other.
    pub fn prefer(&mut self, hosts: &[AgentId]) {
        let first = AgentSet::of(self.work.cluster.everyone(), hosts.iter().copied());
        self.order.retain(|&agent| !first.contains(agent));
        self.order.splice(..0, hosts.iter().copied());
    }

    /// Leaves all as it was.
    pub fn try_out<T>(&mut self, trial: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let result = trial(self);
        self.rewind(mark);
        result
    }

    fn take(&mut self, step: Step) {
        self.apply(step, true);
        self.journal.push(step);
    }

    fn apply(&mut self, step: Step, is_forward: bool) {
        let (work, sign) = (self.work, if is_forward { 1 } else { -1 });
        match step {
            Step::Closed(agent) => {
                self.closed.set(agent, is_forward);
                for unit in
                    work.units_on(agent).filter(|unit| unit.is_current && work.services[unit.service].spec.is_some())
                {
                    self.counters(unit.service).add(agent, -sign);
                }
            }
            Step::Evicted(service, agent) => self.counters(service).add(agent, -sign),
            Step::Placed(service, agent) => {
                self.counters(service).add(agent, sign);
                for port in work.services[service].spec.iter().flat_map(|spec| spec.fixed_ports()) {
                    _ = if is_forward { self.ports.insert((agent, port)) } else { self.ports.remove(&(agent, port)) };
                }
            }
        }
    }
}
