//! How much a framework role could really start tasks on.

use super::offer::DiskOrder;
use super::{Explanation, Room};
use crate::cluster::*;
use foldhash::HashMap;

/// More would seldom be used again.
const MOST_KEPT: usize = 16;

/// Of the agents whose offer would hold the CPU and memory that the framework's tasks cannot do without.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Yield {
    pub agents: usize,
    /// What all of their offers hold together, as far as quota lets one role take it.
    pub cpus: Milli,
    pub mem: Milli,
}

/// Works yields out for one cluster. Roles share their work on the agents where they have only rationed resources.
#[derive(Default)]
pub struct Yields(HashMap<(Room, Capabilities), Vec<Option<[Milli; 2]>>>);

impl Yields {
    pub fn of(&mut self, explanation: &Explanation) -> Yield {
        let (case, cluster) = (&explanation.case, &explanation.case.cluster);
        let (inventory, terms) = (cluster.inventory(), &case.terms);
        // From 1.9, quota cuts each resource by itself. Roles with any room then share the uncut offers.
        let (shared_room, caps) = if cluster.policy.guarantee_is_limit {
            (terms.room.clone(), [Milli::MAX; 2])
        } else {
            (Room::default(), [CPUS, MEM].map(|name| terms.room.cap(name)))
        };
        if self.0.len() >= MOST_KEPT {
            self.0.clear();
        }
        let by_class =
            self.0.entry((shared_room.clone(), terms.capabilities)).or_insert_with(|| vec![None; inventory.classes()]);
        let cpus_and_mem = |offer: Quantities| [CPUS, MEM].map(|name| offer.get(name));
        let (mut sum, mut unrationed) = (Yield::default(), Quantities::default());
        let (open, special) = (explanation.open(), case.with_unrationed());
        for agent in open.clone().without(&special).iter() {
            let offer = || cpus_and_mem(case.parts(agent).offer(&cluster.policy, &shared_room, DiskOrder::Best));
            let [cpus, mem] = *by_class[inventory.class(agent)].get_or_insert_with(offer);
            sum.add_if_useful([cpus.min(caps[0]), mem.min(caps[1])], case.least_on(agent));
        }
        for agent in open.and(&special).iter() {
            if sum.add_if_useful(cpus_and_mem(case.offer(agent)), case.least_on(agent)) {
                let usable = inventory.on(agent).iter().filter(|lot| {
                    !lot.is_rationed()
                        && terms.reaches(cluster, lot)
                        && terms.capabilities.lacking_for(lot.traits).is_none()
                });
                usable.for_each(|lot| unrationed.add(lot.name, lot.available(lot.offered)));
            }
        }
        let room = case.room();
        let within_quota = |offered: Milli, name| offered.min(room.cap(name).saturating_add(unrationed.get(name)));
        Yield { cpus: within_quota(sum.cpus, CPUS), mem: within_quota(sum.mem, MEM), ..sum }
    }
}

impl Yield {
    fn add_if_useful(&mut self, [cpus, mem]: [Milli; 2], least: [Milli; 2]) -> bool {
        let is_useful = (cpus != 0 || least[0] == 0) && (mem != 0 || least[1] == 0);
        if is_useful {
            self.agents += 1;
            self.cpus = self.cpus.saturating_add(cpus);
            self.mem = self.mem.saturating_add(mem);
        }
        is_useful
    }
}
