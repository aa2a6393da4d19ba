//! How much a framework role could really start tasks on.

use super::{Explanation, Room};
use crate::cluster::*;
use foldhash::HashMap;

/// More would seldom be used again.
const MOST_KEPT: usize = 16;

/// Of the agents whose offer would hold both CPU and memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Yield {
    pub agents: usize,
    /// What all of their offers hold together, as far as quota lets one role take it.
    pub cpus: Milli,
    pub mem: Milli,
}

/// Works yields out for one cluster. Roles with equal room share their work on the agents that have no reservation.
#[derive(Default)]
pub struct Yields(HashMap<(Room, Capabilities), Vec<Option<[Milli; 2]>>>);

impl Yields {
    pub fn of(&mut self, explanation: &Explanation) -> Yield {
        let (case, inventory) = (&explanation.case, explanation.case.cluster.inventory());
        if self.0.len() >= MOST_KEPT {
            self.0.clear();
        }
        let by_class = self
            .0
            .entry((case.terms.room.clone(), case.terms.capabilities))
            .or_insert_with(|| vec![None; inventory.classes()]);
        let (mut agents, mut offered, mut unrationed) = (0, Quantities::default(), Quantities::default());
        for agent in explanation.open().iter() {
            let offer = || [CPUS, MEM].map(|name| case.offer(agent).get(name));
            let mut special = inventory.on(agent).iter().filter(|lot| lot.name <= MEM && !lot.is_rationed()).peekable();
            let [cpus, mem] = if special.peek().is_none() {
                *by_class[inventory.class(agent)].get_or_insert_with(offer)
            } else {
                offer()
            };
            if cpus == 0 || mem == 0 {
                continue;
            }
            agents += 1;
            offered += &[(CPUS, cpus), (MEM, mem)].into_iter().collect();
            let reached = special.filter(|lot| {
                case.terms.reaches(&case.cluster, lot) && case.terms.capabilities.lacking_for(lot.traits).is_none()
            });
            reached.for_each(|lot| unrationed.add(lot.name, lot.available(lot.offered)));
        }
        let room = case.room();
        let within_quota = |name| offered.get(name).min(room.cap(name).saturating_add(unrationed.get(name)));
        Yield { agents, cpus: within_quota(CPUS), mem: within_quota(MEM) }
    }
}
