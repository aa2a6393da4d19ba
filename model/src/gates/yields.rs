//! How much a framework role could really start tasks on.

use super::Case;
use super::offer::DiskOrder;
use super::{Explanation, Room};
use crate::cluster::*;
use crate::cluster::{AgentSet, ESSENTIALS};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// More would seldom be used again.
const MOST_KEPT: usize = 16;

/// Of the agents whose offer would hold the CPU and memory that the framework's tasks cannot do without.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Yield {
    pub agents: usize,
    /// What all of their offers hold together, as far as quota lets one role take it.
    pub cpus: Milli,
    pub mem: Milli,
}

/// Works yields out for one cluster. Roles share their work on the agents where they have only rationed resources.
#[derive(Default)]
pub struct Yields(HashMap<(Room, Capabilities), Shared>);

struct Shared {
    /// For each class of agents, its offer's CPU and memory.
    offers: Vec<Option<[Milli; 2]>>,
    /// Most roles reach nearly the agents that some other does, so a sum starts from the nearest of these.
    recent: VecDeque<(Use, AgentSet, Sum)>,
}

/// What a role makes of an offer's CPU and memory.
#[derive(Clone, Copy, PartialEq)]
struct Use {
    caps: [Milli; 2],
    needs: [bool; 2],
}

/// Agents, CPU and memory. It is wide, so that what is added can be taken off again.
#[derive(Clone, Copy, Default)]
struct Sum([i128; 3]);

impl Use {
    fn of(self, offer: [Milli; 2]) -> Option<Sum> {
        let [cpus, mem] = [offer[0].min(self.caps[0]), offer[1].min(self.caps[1])];
        let is_useful = (cpus != 0 || !self.needs[0]) && (mem != 0 || !self.needs[1]);
        is_useful.then_some(Sum([1, cpus.into(), mem.into()]))
    }
}

impl Sum {
    fn add(&mut self, other: Self, sign: i8) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, part)| *sum += if sign < 0 { -part } else { part });
    }
}

impl Yields {
    pub fn of(&mut self, explanation: &Explanation) -> Yield {
        let (case, cluster) = (&explanation.case, &explanation.case.cluster);
        let (open, mut special) = (explanation.open(), case.with_unrationed());
        case.appetite().agents_with_executors().for_each(|agent| special.insert(agent));
        let (mut sum, mut unrationed) = (self.shared_sum(case, open.clone().without(&special)), Quantities::default());
        for agent in open.and(&special).iter() {
            let own = Use { caps: [Milli::MAX; 2], needs: case.least_on(agent).map(|least| least != 0) };
            let Some(useful) = own.of(essentials(&case.offer(agent))) else { continue };
            sum.add(useful, 1);
            let usable = cluster.inventory().on(agent).iter().filter(|lot| {
                let terms = &case.terms;
                !lot.is_rationed()
                    && terms.reaches(cluster, lot)
                    && terms.capabilities.lacking_for(lot.traits).is_none()
            });
            usable.for_each(|lot| unrationed.add(lot.name, lot.available(lot.offered)));
        }
        let (room, [agents, cpus, mem]) = (case.room(), sum.0.map(|part| Milli::try_from(part).unwrap_or(Milli::MAX)));
        let within_quota = |offered: Milli, name| offered.min(room.cap(name).saturating_add(unrationed.get(name)));
        Yield { agents: agents as usize, cpus: within_quota(cpus, CPUS), mem: within_quota(mem, MEM) }
    }

    fn shared_sum(&mut self, case: &Case, agents: AgentSet) -> Sum {
        let (cluster, terms, inventory) = (&case.cluster, &case.terms, case.cluster.inventory());
        // From 1.9, quota cuts each resource by itself. Roles with any room then share the uncut offers.
        let (room, caps) = if cluster.policy.guarantee_is_limit() {
            (terms.room.clone(), [Milli::MAX; 2])
        } else {
            (Room::default(), ESSENTIALS.map(|name| terms.room.cap(name).min(inventory.largest.get(name))))
        };
        let own = Use { caps, needs: case.appetite().least().map(|least| least != 0) };
        if self.0.len() >= MOST_KEPT {
            self.0.clear();
        }
        let fresh = || Shared { offers: vec![None; inventory.classes()], recent: VecDeque::new() };
        let Shared { offers, recent } = self.0.entry((room.clone(), terms.capabilities)).or_insert_with(fresh);
        let alike = recent.iter().filter(|(its, ..)| *its == own);
        let starts = alike.map(|(_, theirs, sum)| (agents.count_differing(theirs), Some(theirs), *sum));
        let (_, start, mut sum) =
            starts.fold((agents.count(), None, Sum::default()), |a, b| if b.0 < a.0 { b } else { a });
        for agent in start.map_or_else(|| agents.clone(), |theirs| agents.clone().differing(theirs)).iter() {
            let offer = || essentials(&case.parts(agent).offer(&cluster.policy, &room, DiskOrder::Best));
            if let Some(useful) = own.of(*offers[inventory.class(agent)].get_or_insert_with(offer)) {
                sum.add(useful, if agents.contains(agent) { 1 } else { -1 });
            }
        }
        recent.truncate(MOST_KEPT - 1);
        recent.push_front((own, agents, sum));
        sum
    }
}

fn essentials(offer: &Quantities) -> [Milli; 2] {
    ESSENTIALS.map(|name| offer.get(name))
}
