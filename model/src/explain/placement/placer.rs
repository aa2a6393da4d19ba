use super::free::{Free, is_usable};
use crate::cluster::*;
use crate::gates::{Analysis, Request, Returned, Room};
use foldhash::HashMap;

/// Takes tasks from the same free resources and the same quota, so that nothing is promised twice.
pub struct Placer<'a> {
    cluster: &'a Analysis,
    /// For each agent, by the place of the lot.
    taken: HashMap<AgentId, Vec<Milli>>,
    /// Of what quota counts, with each role's children.
    spent_by_role: HashMap<RoleId, Quantities>,
    /// Beyond what guarantees owed.
    spent_of_surplus: Quantities,
}

impl<'a> Placer<'a> {
    pub fn new(cluster: &'a Analysis) -> Self {
        Self {
            cluster,
            taken: HashMap::default(),
            spent_by_role: HashMap::default(),
            spent_of_surplus: Quantities::default(),
        }
    }

    /// Takes one task from the first of the agents that has room for it, and gives that agent's place among them.
    pub fn take(
        &mut self,
        request: &Request,
        size: &Quantities,
        mut agents: impl Iterator<Item = AgentId>,
    ) -> Option<usize> {
        let room = self.room(request);
        agents.position(|agent| self.may_hold(agent, size) && self.take_from(agent, request, size, &room))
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

    fn taken_on(&self, agent: AgentId) -> &[Milli] {
        self.taken.get(&agent).map_or(&[], Vec::as_slice)
    }

    /// Most agents that are tried are full for anyone, which is quicker to see.
    fn may_hold(&self, agent: AgentId, size: &Quantities) -> bool {
        let (lots, taken) = (self.cluster.inventory().on(agent), self.taken_on(agent));
        size.iter().all(|(name, asked)| {
            let named = lots.iter().enumerate().filter(|(_, lot)| lot.name == name);
            named
                .map(|(place, lot)| lot.available(lot.offered) - taken.get(place).unwrap_or(&0))
                .fold(0, Milli::saturating_add)
                >= asked
        })
    }

    fn take_from(&mut self, agent: AgentId, request: &Request, size: &Quantities, room: &Room) -> bool {
        let cluster = self.cluster;
        let free = Free::after(self.taken_on(agent), cluster, agent, size, |kind| is_usable(cluster, request, kind));
        let is_affordable = |(cost, _): &(Quantities, _)| cost.iter().all(|(name, amount)| amount <= room.cap(name));
        let Some((cost, _)) = free.batches(size, free.copies(size).min(1)).pop().filter(is_affordable) else {
            return false;
        };
        let taken = self.taken.entry(agent).or_insert_with(|| vec![0; cluster.inventory().on(agent).len()]);
        free.first_copy(size).for_each(|(place, amount)| taken[place] += amount);
        self.spent_of_surplus += &(&cost - &room.unmet);
        for role in request.role.id.into_iter().flat_map(|role| cluster.lineage(role)) {
            *self.spent_by_role.entry(role).or_default() += &cost;
        }
        true
    }
}
