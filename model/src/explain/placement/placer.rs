use super::free::{Free, is_usable};
use crate::cluster::*;
use crate::gates::{Analysis, Request, Returned, Room};
use foldhash::HashMap;
use index_vec::{IndexVec, index_vec};

/// Takes tasks from the same free resources and the same quota, so that nothing is promised twice.
pub struct Placer<'a> {
    cluster: &'a Analysis,
    /// For each agent, by the place of the lot.
    taken: IndexVec<AgentId, Vec<Milli>>,
    /// For each agent, what is left of [`ESSENTIALS`] for anyone. Most agents that are tried are full, and this tells at once.
    spare: IndexVec<AgentId, [Milli; 2]>,
    /// Of what quota counts, with each role's children.
    spent_by_role: HashMap<RoleId, Quantities>,
    /// Beyond what guarantees owed.
    spent_of_surplus: Quantities,
}

impl<'a> Placer<'a> {
    pub fn new(cluster: &'a Analysis) -> Self {
        let spare = |agent, name| {
            let named = cluster.inventory().on(agent).iter().filter(|lot| lot.name == name);
            named.map(|lot| lot.available(lot.offered)).fold(0, Milli::saturating_add)
        };
        Self {
            cluster,
            taken: index_vec![Vec::new(); cluster.agents.len()],
            spare: cluster.agents.indices().map(|agent| ESSENTIALS.map(|name| spare(agent, name))).collect(),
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
        agents.find(|&agent| {
            let [spare_cpus, spare_mem] = self.spare[agent];
            spare_cpus >= cpus && spare_mem >= mem && self.take_from(agent, request, size, &room)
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
        self.spare[agent].iter_mut().zip(ESSENTIALS).for_each(|(spare, name)| *spare -= size.get(name));
        self.spent_of_surplus += &(&cost - &room.unmet);
        for role in request.role.id.into_iter().flat_map(|role| cluster.lineage(role)) {
            *self.spent_by_role.entry(role).or_default() += &cost;
        }
        true
    }
}
