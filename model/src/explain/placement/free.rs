//! What one agent has free for a task, and how many copies of it quota allows.

use crate::cluster::*;
use crate::explain::Size;
use crate::gates::{Analysis, Request, Room};
use crate::order::Ordered;
use itertools::Itertools;
use smallvec::SmallVec;

/// Copies that each cost the same quota, and how many they are.
pub(crate) type Batch = (Quantities, u64);

/// What one agent has of the names that are asked for.
#[derive(Default)]
pub(crate) struct Free {
    /// What can be split.
    pub all: Quantities,
    /// The part that quota does not count.
    unrationed: Quantities,
    /// The same lot by lot, reservations first, as they serve nobody else.
    parts: SmallVec<[Part; 4]>,
    /// The disks that go only whole and are large enough, the cheapest first.
    pub whole_disks: Vec<Part>,
    pub needs: Capabilities,
}

/// What is left of one lot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Part {
    /// What quota counts of it.
    cost: Milli,
    amount: Milli,
    name: NameId,
    /// Among its agent's lots.
    place: usize,
}

/// A volume holds someone's data, revocable resources can be taken back, and a bare disk awaits `CREATE_DISK`.
pub(crate) fn is_room(kind: &Kind) -> bool {
    kind.volume.is_none() && !kind.traits.revocable && !is_bare_disk(kind)
}

pub(crate) fn is_bare_disk(kind: &Kind) -> bool {
    kind.source.as_ref().is_some_and(|source| source.is_bare)
}

pub(crate) fn is_usable(analysis: &Analysis, request: &Request, kind: &Kind) -> bool {
    is_room(kind)
        && request.capabilities.lacking_for(kind.traits).is_none()
        && kind.owner.is_none_or(|owner| request.role.nearest.is_some_and(|role| analysis.is_within(role, owner)))
}

/// Whether the ports or set items that are asked for by name are free, among the kinds that count.
pub(crate) fn has_members(cluster: &Cluster, agent: AgentId, size: &Size, counts: impl Fn(&Kind) -> bool) -> bool {
    size.members.iter().all(|(name, asked)| {
        let agent = &cluster.agents[agent];
        let own = cluster.members_of(agent.total, |kind| kind.name == *name && counts(kind));
        let taken = cluster.members_of(agent.allocated, |kind| kind.name == *name);
        intersection(asked, &own) == *asked && intersection(asked, &taken).is_empty()
    })
}

fn copies(free: &Quantities, size: &Quantities) -> u64 {
    size.iter().map(|(name, asked)| (free.get(name) / asked) as u64).min().unwrap_or(u64::MAX)
}

impl Free {
    pub fn on(analysis: &Analysis, agent: AgentId, size: &Size, counts: impl Fn(&Kind) -> bool) -> Self {
        Self::after(&[], analysis, agent, &size.amounts, |kind| counts(&analysis.kinds[kind]))
    }

    /// Once so much has been taken of each of the agent's lots.
    pub fn after(
        taken: &[Milli],
        analysis: &Analysis,
        agent: AgentId,
        size: &Quantities,
        counts: impl Fn(KindId) -> bool,
    ) -> Self {
        let mut free = Self::default();
        for (place, lot) in analysis.inventory().on(agent).iter().enumerate().filter(|(_, lot)| counts(lot.kind)) {
            let (asked, available) = (size.get(lot.name), lot.available(lot.offered) - taken.get(place).unwrap_or(&0));
            let cost = if lot.is_rationed() { available } else { 0 };
            let part = Part { cost, amount: available, name: lot.name, place };
            if asked == 0 || available == 0 || (lot.traits.indivisible && available < asked) {
                continue;
            } else if lot.traits.indivisible {
                free.whole_disks.push(part);
            } else {
                free.parts.push(part);
                free.all.add(lot.name, available);
                free.unrationed.add(lot.name, available - cost);
            }
            free.needs =
                free.needs.with(Capability::Refinement, lot.traits.refined || free.needs.has(Capability::Refinement));
        }
        free.whole_disks.sort_unstable();
        free.parts.sort_unstable();
        free
    }

    /// How much one copy takes of the lot at each place. There must be room for one.
    pub fn first_copy(&self, size: &Quantities) -> impl Iterator<Item = (usize, Milli)> {
        let whole = self.whole_disks.first().filter(|_| self.plain_copies(size) == 0);
        let mut wanted = size.only(|name| name != DISK || whole.is_none());
        let split = self.parts.iter().map(move |part| {
            let amount = part.amount.min(wanted.get(part.name));
            wanted = wanted.map(|name, left| if name == part.name { left - amount } else { left });
            (part.place, amount)
        });
        split.chain(whole.map(|disk| (disk.place, disk.amount)))
    }

    /// The copies that take no whole disk.
    pub fn plain_copies(&self, size: &Quantities) -> u64 {
        copies(&self.all, size)
    }

    pub fn copies(&self, size: &Quantities) -> u64 {
        let but_for_disk = copies(&self.all, &size.only(|name| name != DISK));
        self.plain_copies(size).saturating_add(self.whole_disks.len() as u64).min(but_for_disk)
    }

    /// The first copies are the cheapest, since they use reservations.
    pub fn batches(&self, size: &Quantities, instances: u64) -> Vec<Batch> {
        let rationed =
            |copies: u64| size.map(|name, asked| asked.saturating_mul(copies as Milli) - self.unrationed.get(name));
        let cost_of = |copy: u64| &rationed(copy + 1) - &rationed(copy);
        let plain = self.plain_copies(size).min(instances);
        let bends = size
            .iter()
            .map(|(name, asked)| (self.unrationed.get(name) / asked) as u64)
            .flat_map(|whole| [whole, whole + 1]);
        let ends = bends.filter(|&end| end < plain).chain([0, plain]).ordered().dedup();
        let with_disk = |(copy, disk): (u64, &Part)| {
            (cost_of(copy).iter().filter(|&(name, _)| name != DISK).chain([(DISK, disk.cost)]).collect(), 1)
        };
        ends.tuple_windows()
            .map(|(from, to)| (cost_of(from), to - from))
            .chain((plain..instances).zip(&self.whole_disks).map(with_disk))
            .collect()
    }
}

/// Takes the cheapest copies first, until some cap or `most` is reached. Gives them with what quota counts of them.
pub(crate) fn allowed(batches: Vec<Batch>, room: &Room, most: u64) -> (u64, Quantities) {
    let weight =
        |cost: &Quantities| cost.iter().map(|(name, amount)| amount as f64 / room.cap(name).max(1) as f64).sum::<f64>();
    let (mut spent, mut total) = (Quantities::default(), 0u64);
    for (cost, copies) in batches.into_iter().ordered_by_key(|(cost, _)| weight(cost).to_bits()) {
        let affordable = cost.iter().map(|(name, amount)| ((room.cap(name) - spent.get(name)) / amount) as u64);
        let taken = affordable.fold(copies.min(most - total), u64::min);
        spent += &cost.map(|_, amount| amount.saturating_mul(taken as Milli));
        total = total.saturating_add(taken);
    }
    (total, spent)
}
