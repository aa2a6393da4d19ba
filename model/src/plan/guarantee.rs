//! Whether the work of closed hosts starts again in every order of offers.
//!
//! An instance is left over only if each host that admits it has been filled by others. So each such host has a price,
//! the least that must land there to shut the instance out. If their prices add up to more than all the other work
//! that moves, some host is always left. This can miss a safe case, but never passes an unsafe one.

use super::packing::Packing;
use super::work::{ClassId, ServiceId, Work};
use crate::cluster::*;
use crate::constraints::{Counter, Counters};
use crate::explain::Ground;
use crate::gates::Room;
use crate::order::Ordered;
use foldhash::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;

/// Above the rounding errors of the sums.
const MARGIN: f64 = 1e-9;
/// So many of a group's dearest hosts are known by name.
const MOST_NAMED: usize = 32;

/// A way to weigh all that moves.
struct Scales {
    /// By the name of the resource.
    dimensions: Vec<Dimension>,
    /// Every instance weighs one.
    counts: bool,
    lightest: f64,
    whole: f64,
}

#[derive(Clone, Copy, Default)]
struct Dimension {
    /// So much of it weighs one.
    unit: f64,
    total: Milli,
    /// Every size is a multiple of it.
    grain: Milli,
}

/// The hosts with room for a class that one constraint groups together.
#[derive(Clone, Default)]
struct Group {
    price: f64,
    hosts: usize,
    /// The dearest first.
    dearest: SmallVec<[(f64, AgentId); 1]>,
}

/// The instances of one service and one class that move.
struct Movers<'a> {
    service: ServiceId,
    class: ClassId,
    from: &'a [AgentId],
    /// Beside the last to be placed.
    others: usize,
    counters: Counters,
}

struct Proof<'a> {
    work: &'a Work<'a>,
    closed: &'a AgentSet,
    /// All that competes for room, by class.
    rivals: Vec<(ClassId, usize)>,
    groups: HashMap<(ClassId, bool, Option<usize>), Vec<Group>>,
    /// For each terms, the rivals that share a host with them.
    neighbours: HashMap<usize, Vec<(ClassId, usize)>>,
}

pub(super) struct Assurance {
    /// The services that an unlucky order of offers might leave short, in order.
    pub doubtful: Vec<ServiceId>,
    /// The number of hosts that were priced.
    pub cost: usize,
}

/// `packing` has its hosts closed, and nothing placed.
pub(super) fn assure(packing: &mut Packing, is_asked: impl Fn(ServiceId) -> bool) -> Assurance {
    let work = packing.work;
    let stopped = packing.closed_hosts().flat_map(|agent| work.units_on(agent).map(move |unit| (unit, agent)));
    let stopped = stopped
        .map(|(unit, agent)| ((unit.service, unit.class.filter(|_| !unit.is_pinned)), agent))
        .ordered()
        .collect_vec();
    let from = stopped.iter().map(|&(_, agent)| agent).collect_vec();
    let (mut doubtful, mut all, mut rivals, mut first) = (Vec::new(), Vec::new(), HashMap::default(), 0);
    for alike in stopped.chunk_by(|a, b| a.0 == b.0) {
        let ((service, class), from) = (alike[0].0, &from[first..first + alike.len()]);
        first += alike.len();
        class.into_iter().for_each(|class| *rivals.entry(class).or_default() += alike.len());
        match class {
            _ if !is_asked(service) => {}
            None => doubtful.push(service),
            Some(class) => {
                let hopeful = packing
                    .hopeful
                    .binary_search_by_key(&service, |one| one.0)
                    .map_or(0, |place| packing.hopeful[place].2);
                all.push(Movers {
                    service,
                    class,
                    from,
                    others: alike.len() - 1 + hopeful,
                    counters: packing.counters(service).clone(),
                });
            }
        }
    }
    packing.hopeful.iter().for_each(|&(_, class, number)| *rivals.entry(class).or_default() += number);
    let rivals = rivals.into_iter().ordered().collect_vec();
    let (scales, quota) = ([false, true].map(|counts| Scales::new(work, &rivals, counts)), Claims::new(work, &rivals));
    let mut proof =
        Proof { work, closed: &packing.closed, rivals, groups: HashMap::default(), neighbours: HashMap::default() };
    for movers in all {
        let is_assured =
            quota.are_met(packing, movers.class) && scales.iter().any(|scales| proof.holds(&movers, scales));
        doubtful.extend((!is_assured).then_some(movers.service));
    }
    Assurance {
        doubtful: doubtful.into_iter().ordered().dedup().collect(),
        cost: from.len() + proof.groups.len() * work.cluster.agents.len(),
    }
}

/// What all that moves could take of quota.
struct Claims {
    /// By the role at the top.
    by_role: HashMap<Option<RoleId>, Quantities>,
    total: Quantities,
}

fn top_role(work: &Work, class: ClassId) -> Option<RoleId> {
    work.cluster.lineage(work.ground(class).access.request.role.id?).last()
}

impl Claims {
    fn new(work: &Work, rivals: &[(ClassId, usize)]) -> Self {
        let mut by_role: HashMap<_, Quantities> = HashMap::default();
        for &(class, number) in rivals {
            *by_role.entry(top_role(work, class)).or_default() +=
                &work.class_of(class).size.map(|_, amount| amount.saturating_mul(number as Milli));
        }
        Self { total: by_role.values().sum(), by_role }
    }

    /// Even after every other role has taken its part.
    fn are_met(&self, packing: &Packing, class: ClassId) -> bool {
        let (work, room) = (packing.work, packing.placer.room(&packing.work.ground(class).access));
        let own = &self.by_role[&top_role(work, class)];
        let surplus =
            room.surplus.iter().map(|(name, left)| (name, left - (self.total.get(name) - own.get(name)))).collect();
        let room = Room { surplus, ..room };
        work.class_of(class).size.iter().all(|(name, _)| room.cap(name) >= own.get(name))
    }
}

fn greatest_divisor(a: Milli, b: Milli) -> Milli {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}

impl Scales {
    fn new(work: &Work, rivals: &[(ClassId, usize)], counts: bool) -> Self {
        let sizes = || rivals.iter().map(|&(class, number)| (&work.class_of(class).size, number));
        let mut dimensions = vec![Dimension::default(); work.cluster.names.len().max(STANDARD_NAMES.len())];
        for (size, number) in sizes() {
            for (name, amount) in size.iter() {
                let Dimension { total, grain, .. } = &mut dimensions[name.index()];
                (*total, *grain) =
                    (total.saturating_add(amount.saturating_mul(number as Milli)), greatest_divisor(*grain, amount));
            }
        }
        // An instance weighs its greater share of CPU or memory. No other resource may make it heavier.
        let totals = ESSENTIALS.map(|name| (name, dimensions[name.index()].total.max(1) as f64));
        for (size, _) in sizes() {
            let share = totals.iter().map(|&(name, total)| size.get(name) as f64 / total).fold(MARGIN, f64::max);
            for (name, amount) in size.iter() {
                let unit = &mut dimensions[name.index()].unit;
                *unit = unit.max(amount as f64 / if counts { 1.0 } else { share });
            }
        }
        let scales = Self { dimensions, counts, lightest: 0.0, whole: 0.0 };
        let lightest = sizes().map(|(size, _)| scales.weigh(size)).reduce(f64::min).unwrap_or(0.0);
        Self { lightest, whole: scales.weigh_all(work, rivals), ..scales }
    }

    fn weigh(&self, size: &Quantities) -> f64 {
        let shares = size.iter().map(|(name, amount)| amount as f64 / self.dimensions[name.index()].unit);
        if self.counts { 1.0 } else { shares.fold(0.0, f64::max) }
    }

    fn weigh_all(&self, work: &Work, classes: &[(ClassId, usize)]) -> f64 {
        classes.iter().map(|&(class, number)| self.weigh(&work.class_of(class).size) * number as f64).sum()
    }

    /// `None` if the host has no room for the instance even now.
    fn price(&self, work: &Work, ground: &Ground, needs: &Quantities, agent: AgentId) -> Option<f64> {
        let (lots, mut price) = (work.cluster.inventory().on(agent), self.whole + 1.0);
        for (name, asked) in needs.iter() {
            let own =
                lots.iter().filter(|lot| lot.name == name && ground.access.kinds[lot.kind] && !lot.traits.indivisible);
            let slack = Some(own.map(|lot| lot.available(lot.offered)).fold(0, Milli::saturating_add) - asked)
                .filter(|&slack| slack >= 0)?;
            let Dimension { unit, total, grain } = self.dimensions[name.index()];
            if slack < total {
                price = price.min(((slack / grain + 1) * grain) as f64 / unit);
            }
        }
        Some(if self.counts { (price - MARGIN).ceil().max(1.0) } else { price.max(self.lightest) })
    }
}

impl Proof<'_> {
    fn holds(&mut self, movers: &Movers, scales: &Scales) -> bool {
        let (work, class) = (self.work, self.work.class_of(movers.class));
        let has_own_ports = work.services[movers.service].spec.is_some_and(|spec| spec.fixed_ports().next().is_some());
        // Any instance that takes a port may be given just the one that is needed.
        let takes_ports = |&&(class, _): &&(ClassId, usize)| work.class_of(class).size.get(PORTS) > 0;
        let with_ports = if has_own_ports {
            self.neighbours(movers.class).iter().filter(takes_ports).map(|&(_, number)| number).sum()
        } else {
            0usize
        };
        let worth = self.worth(movers, scales, with_ports.saturating_sub(1));
        // Where one of its own closes a host, that has been counted.
        let own = if has_own_ports || movers.counters.most_per_host() == Some(1) { movers.others + 1 } else { 1 };
        let outlasts = |all: f64| worth > (all - own as f64 * scales.weigh(&class.size)).max(0.0) + MARGIN;
        outlasts(scales.whole) || outlasts(scales.weigh_all(work, self.neighbours(movers.class)))
    }

    fn neighbours(&mut self, class: ClassId) -> &[(ClassId, usize)] {
        let (work, terms) = (self.work, |class| self.work.class_of(class).terms);
        self.neighbours.entry(terms(class)).or_insert_with(|| {
            let (hosts, mut overlaps) = (work.ground(class).hosts.clone().without(self.closed), HashMap::default());
            let is_near = |&(other, _): &(ClassId, usize)| {
                *overlaps.entry(terms(other)).or_insert_with(|| hosts.overlaps(&work.ground(other).hosts))
            };
            self.rivals.iter().copied().filter(is_near).collect()
        })
    }

    /// The least that the hosts which admit the last of these instances can cost together. So many of the hosts
    /// can be `shut` at no price.
    fn worth(&mut self, movers: &Movers, scales: &Scales, shut: usize) -> f64 {
        let (work, closed, ground) = (self.work, self.closed, self.work.ground(movers.class));
        let needs = ground.access.least_offer(work.cluster, &work.class_of(movers.class).size);
        let price = |agent| {
            (ground.hosts.contains(agent) && !closed.contains(agent))
                .then(|| scales.price(work, ground, &needs, agent))?
        };
        let Ok(counter) = movers.counters.shared().at_most_one() else {
            let admitted = ground.hosts.iter().filter(|_| movers.others + shut == 0);
            let admits = movers.counters.admission();
            return admitted.filter(|&agent| admits(agent)).filter_map(price).sum();
        };
        let group_of = |agent| counter.map_or(Some(0), |counter| counter.group(agent));
        let groups =
            self.groups.entry((movers.class, scales.counts, counter.map(Counter::grouping))).or_insert_with(|| {
                let priced = ground.hosts.iter().filter_map(|agent| Some((group_of(agent)?, price(agent)?, agent)));
                grouped(priced, counter.map_or(1, Counter::groups))
            });
        let mut worths = groups.iter().map(|group| (group.hosts > 0).then_some(group.price)).collect_vec();
        let (full, least_room) = full_hosts(work, closed, movers);
        for (group, price) in full.iter().filter_map(|&agent| group_of(agent).zip(price(agent))) {
            worths[group] = worths[group].map(|worth| worth - price);
        }
        let shut = shut.max(least_room.map_or(0, |room| movers.others / room));
        for (worth, group) in worths.iter_mut().zip(&*groups) {
            let named =
                group.dearest.iter().filter(|(_, agent)| full.binary_search(agent).is_err()).map(|&(price, _)| price);
            let unnamed =
                group.dearest.last().map(|&(price, _)| std::iter::repeat_n(price, group.hosts - group.dearest.len()));
            *worth = worth
                .map(|worth| (worth - named.chain(unnamed.into_iter().flatten()).take(shut).sum::<f64>()).max(0.0));
        }
        let Some(counter) = counter else { return worths[0].unwrap_or(0.0) };
        // Hosts are drained one after another, so the others may still be where they were.
        for group in movers.from.iter().filter(|_| movers.others > 0).filter_map(|&agent| counter.group(agent)) {
            worths[group].get_or_insert(0.0);
        }
        counter.least_left(&worths, movers.others)
    }
}

fn grouped(priced: impl Iterator<Item = (usize, f64, AgentId)>, number: usize) -> Vec<Group> {
    let mut groups = vec![Group::default(); number];
    for (group, price, agent) in priced {
        let Group { price: sum, hosts, dearest } = &mut groups[group];
        (*sum, *hosts) = (*sum + price, *hosts + 1);
        if dearest.get(MOST_NAMED - 1).is_none_or(|&(least, _)| price > least) {
            dearest.truncate(MOST_NAMED - 1);
            dearest.insert(dearest.partition_point(|&(other, _)| other >= price), (price, agent));
        }
    }
    groups
}

/// Under a limit for each host: those that have reached it, in order, and the fewest instances that would fill another.
fn full_hosts(work: &Work, closed: &AgentSet, movers: &Movers) -> (Vec<AgentId>, Option<usize>) {
    let Some(most) = movers.counters.most_per_host() else { return (Vec::new(), None) };
    let staying =
        work.units_of(movers.service).iter().filter(|unit| unit.is_current).filter_map(|unit| unit.placement.agent);
    let counts = staying.filter(|&agent| !closed.contains(agent)).ordered().dedup_with_count();
    let (full, others): (Vec<_>, Vec<_>) = counts.partition(|&(count, _)| count >= most);
    (
        full.into_iter().map(|(_, agent)| agent).collect(),
        Some(others.iter().map(|(count, _)| most - count).min().unwrap_or(most)),
    )
}
