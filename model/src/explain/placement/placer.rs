use super::free::{Free, is_usable};
use crate::cluster::*;
use crate::gates::{Analysis, Lot, Request, Returned, Room};
use foldhash::HashMap;
use index_vec::{IndexVec, index_vec};

/// Takes tasks from the same free resources and the same quota, so that nothing is promised twice.
pub struct Placer<'a> {
    cluster: &'a Analysis,
    /// For each agent, by the place of the lot.
    taken: IndexVec<AgentId, Vec<Milli>>,
    /// Most agents that are tried are full or reserved for others, and this tells at once.
    spare: IndexVec<AgentId, Spare>,
    /// Of what quota counts, with each role's children.
    spent_by_role: HashMap<RoleId, Quantities>,
    /// Beyond what guarantees owed.
    spent_of_surplus: Quantities,
}

/// What is left of [`ESSENTIALS`] on one agent.
struct Spare {
    all: [Milli; 2],
    unreserved: [Milli; 2],
}

impl Spare {
    fn of(lots: &[Lot]) -> Self {
        let sum = |counts: fn(&Lot) -> bool| {
            ESSENTIALS.map(|name| {
                let named = lots.iter().filter(|lot| lot.name == name && counts(lot));
                named.map(|lot| lot.available(lot.offered)).fold(0, Milli::saturating_add)
            })
        };
        Self { all: sum(|_| true), unreserved: sum(|lot| lot.owner.is_none()) }
    }
}

impl<'a> Placer<'a> {
    pub fn new(cluster: &'a Analysis) -> Self {
        Self {
            cluster,
            taken: index_vec![Vec::new(); cluster.agents.len()],
            spare: cluster.agents.indices().map(|agent| Spare::of(cluster.inventory().on(agent))).collect(),
            spent_by_role: HashMap::default(),
            spent_of_surplus: Quantities::default(),
        }
    }

    /// Takes one task from the first of the agents that has room for it, and gives that agent.
    pub fn take(
        &mut self,
        request: &Request,
        size: &Quantities,
        mut agents: impl Iterator<Item = AgentId>,
    ) -> Option<AgentId> {
        let (room, [cpus, mem]) = (self.room(request), ESSENTIALS.map(|name| size.get(name)));
        let covers = |spare: [Milli; 2]| spare[0] >= cpus && spare[1] >= mem;
        let (cluster, is_within_quota) = (self.cluster, covers(ESSENTIALS.map(|name| room.cap(name).max(0))));
        let is_own = |lot: &Lot| lot.owner.is_some() && is_usable(cluster, request, &cluster.kinds[lot.kind]);
        agents.find(|&agent| {
            let Spare { all, unreserved } = self.spare[agent];
            covers(all)
                && ((is_within_quota && covers(unreserved))
                    || (all != unreserved && cluster.inventory().on(agent).iter().any(is_own)))
                && self.take_from(agent, request, size, &room)
        })
    }

    fn room(&self, request: &Request) -> Room {
        let room = self.cluster.accounts().room(self.cluster, request, Returned::All);
        let less = |limits: &Limits, spent: &Quantities| {
            limits.iter().map(|(name, left)| (name, left - spent.get(name))).collect()
        };
        let own = request.role.id.and_then(|role| self.spent_by_role.get(&role)).cloned().unwrap_or_default();
        Room {
            limit: less(&room.limit, &own),
            unmet: &room.unmet - &own,
            surplus: less(&room.surplus, &self.spent_of_surplus),
            ..room
        }
    }

    fn take_from(&mut self, agent: AgentId, request: &Request, size: &Quantities, room: &Room) -> bool {
        let cluster = self.cluster;
        let free = Free::after(&self.taken[agent], cluster, agent, size, |kind| is_usable(cluster, request, kind));
        let is_affordable = |(cost, _): &(Quantities, _)| cost.iter().all(|(name, amount)| amount <= room.cap(name));
        let Some((cost, _)) = free.batches(size, free.copies(size).min(1)).pop().filter(is_affordable) else {
            return false;
        };
        let taken = &mut self.taken[agent];
        taken.resize(cluster.inventory().on(agent).len(), 0);
        free.first_copy(size).for_each(|(place, amount)| taken[place] += amount);
        let spare = &mut self.spare[agent];
        for (place, name) in ESSENTIALS.into_iter().enumerate() {
            spare.all[place] -= size.get(name);
            spare.unreserved[place] -= cost.get(name);
        }
        self.spent_of_surplus += &(&cost - &room.unmet);
        for role in request.role.id.into_iter().flat_map(|role| cluster.lineage(role)) {
            *self.spent_by_role.entry(role).or_default() += &cost;
        }
        true
    }
}
