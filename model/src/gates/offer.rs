//! Builds the offer that one agent would yield, step by step as the allocator does.

use super::accounts::Room;
use super::inventory::Lot;
use super::terms::Terms;
use crate::cluster::*;
use smallvec::SmallVec;

/// What is available to the role on one agent, before quota.
#[derive(Default)]
pub struct Parts {
    /// All that is unreserved, or reserved to the role or an ancestor.
    pub reach: Quantities,
    /// The rest are within the framework's capabilities.
    reserved: Quantities,
    revocable: Quantities,
    non_scalar: Quantities,
    rationed: Quantities,
    rationed_disks: SmallVec<[Disk; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Disk {
    size: Milli,
    is_indivisible: bool,
}

/// Mesos fits disks under a cap in random order.
#[derive(Clone, Copy)]
pub enum DiskOrder {
    Best,
    Worst,
}

/// The steps after which too little is left. Only the two of quota can fail together.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Shortage {
    pub nothing: bool,
    pub capabilities: bool,
    pub minimum: bool,
    pub limit: bool,
    pub headroom: bool,
}

impl Shortage {
    pub fn is_none(self) -> bool {
        self == Self::default()
    }
}

impl Parts {
    /// `returned` says how much of a lot's offered part is back.
    pub fn gather(cluster: &Cluster, lots: &[Lot], terms: &Terms, returned: impl Fn(&Lot) -> Milli) -> Self {
        let mut parts = Self::default();
        for lot in lots.iter().filter(|lot| terms.reaches(cluster, lot)) {
            let amount = lot.available(returned(lot));
            parts.reach.add(lot.name, amount);
            let part = match () {
                () if amount == 0 || terms.capabilities.lacking_for(lot.traits).is_some() => continue,
                () if lot.traits.revocable => &mut parts.revocable,
                () if lot.owner.is_some() => &mut parts.reserved,
                () if !lot.traits.scalar => &mut parts.non_scalar,
                () => &mut parts.rationed,
            };
            part.add(lot.name, amount);
            if lot.name == DISK && lot.is_rationed() {
                parts.rationed_disks.push(Disk { size: amount, is_indivisible: lot.traits.indivisible });
            }
        }
        parts
    }

    pub fn usable(&self) -> Quantities {
        [&self.rationed, &self.reserved, &self.revocable, &self.non_scalar].into_iter().sum()
    }

    pub fn shortage(&self, policy: &Policy, minimum: &Minimum, room: &Room, order: DiskOrder) -> Shortage {
        let none = Shortage::default();
        let passes = |room: &Room| minimum.admits(&self.offer(policy, room, order));
        if passes(room) {
            none
        } else if self.reach.is_empty() {
            Shortage { nothing: true, ..none }
        } else if !minimum.admits(&self.reach) {
            Shortage { minimum: true, ..none }
        } else if !minimum.admits(&self.usable()) {
            Shortage { capabilities: true, ..none }
        } else {
            let limit = !passes(&Room { surplus: Limits::default(), deficit: false, ..room.clone() });
            let alone = || !policy.guarantee_is_limit() && !passes(&Room { limit: Limits::default(), ..room.clone() });
            Shortage { limit, headroom: !limit || alone(), ..none }
        }
    }

    pub fn depends_on_disk_order(&self) -> bool {
        self.rationed_disks.len() > 1 && self.rationed_disks.iter().any(|disk| disk.is_indivisible)
    }

    pub fn offer(&self, policy: &Policy, room: &Room, order: DiskOrder) -> Quantities {
        let cut = || self.rationed.map(|name, amount| self.cut(name, amount, room, order));
        let (rationed, revocable) = match (policy.guarantee_is_limit(), room.limit.is_empty()) {
            (false, _) => (cut(), Some(&self.revocable)),
            // Before 1.9 a role without quota gets all of an agent's rationed resources, or none.
            (true, true) => {
                let fits = !room.deficit && self.rationed.iter().all(|(name, amount)| amount <= room.surplus.cap(name));
                (self.rationed.only(|_| fits), Some(&self.revocable))
            }
            // One with quota gets nothing unless it gets a reservation or something that it is owed.
            (true, false) => {
                let cut = cut();
                if self.reserved.is_empty() && cut.iter().all(|(name, _)| room.unmet.get(name) == 0) {
                    return Quantities::default();
                }
                (cut, None)
            }
        };
        [&self.reserved, &self.non_scalar].into_iter().chain(revocable).fold(rationed, |mut offer, part| {
            offer += part;
            offer
        })
    }

    fn cut(&self, name: NameId, amount: Milli, room: &Room, order: DiskOrder) -> Milli {
        let cap = room.cap(name);
        if name != DISK || !self.rationed_disks.iter().any(|disk| disk.is_indivisible) {
            return amount.min(cap);
        }
        // A whole disk must fit in what is owed, or in what is extra: Mesos tries the two apart.
        let largest = room.unmet.get(name).max(room.limit.cap(name).min(room.surplus.cap(name)));
        let mut disks = self.rationed_disks.clone();
        disks.retain(|disk| !disk.is_indivisible || disk.size <= largest);
        disks.sort_unstable();
        let fill = |left: Milli, disk: &Disk| {
            if disk.is_indivisible && disk.size > left { left } else { left - disk.size.min(left) }
        };
        // Rotations stand in for all orders: they put each disk first, followed by larger or by smaller ones.
        let rotations = (0..disks.len().min(32)).flat_map(|start| {
            let rotated = || disks[start..].iter().chain(&disks[..start]);
            [rotated().fold(cap, fill), rotated().rev().fold(cap, fill)]
        });
        let left = if let DiskOrder::Best = order { rotations.min() } else { rotations.max() };
        cap - left.unwrap_or(cap)
    }
}
