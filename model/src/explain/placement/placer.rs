use super::access::Access;
use super::free::Free;
use crate::cluster::*;
use crate::gates::{Analysis, Lot, QuotaAccounts, Returned, Room};
use index_vec::{IndexVec, index_vec};

/// Takes tasks from the same free resources and the same quota, so that nothing is promised twice.
pub struct Placer<'a> {
    cluster: &'a Analysis,
    /// For each agent, by the place of the lot.
    taken: IndexVec<AgentId, Vec<Milli>>,
    /// Most agents that are tried are full or reserved for others, and this tells at once.
    spare: IndexVec<AgentId, Spare>,
    /// `None` if no role has quota.
    accounts: Option<QuotaAccounts>,
    journal: Vec<Entry>,
}

/// What is left of [`ESSENTIALS`] on one agent.
struct Spare {
    all: [Milli; 2],
    unreserved: [Milli; 2],
}

#[derive(Clone, Copy)]
enum Entry {
    Taken { agent: AgentId, place: usize, amount: Milli },
    Booked { role: Option<RoleId>, name: NameId, consumed: Milli, available: Milli },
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
            accounts: cluster
                .roles
                .iter()
                .any(|role| role.quota != Quota::default())
                .then(|| cluster.accounts().clone()),
            journal: Vec::new(),
        }
    }

    /// Takes one task from the first of the agents that has room for it and that `admits` it, and gives that agent.
    pub fn take(
        &mut self,
        access: &Access,
        size: &Quantities,
        mut agents: impl Iterator<Item = AgentId>,
        mut admits: impl FnMut(AgentId) -> bool,
    ) -> Option<AgentId> {
        let (cluster, room, least) = (self.cluster, self.room(access), access.least_offer(self.cluster, size));
        let [cpus, mem] = ESSENTIALS.map(|name| least.get(name));
        let covers = |spare: [Milli; 2]| spare[0] >= cpus && spare[1] >= mem;
        let is_within_quota = covers(ESSENTIALS.map(|name| room.cap(name)));
        let is_own = |lot: &Lot| lot.owner.is_some() && access.kinds[lot.kind];
        agents.find(|&agent| {
            let Spare { all, unreserved } = self.spare[agent];
            covers(all)
                && ((is_within_quota && covers(unreserved))
                    || (all != unreserved && cluster.inventory().on(agent).iter().any(is_own)))
                && admits(agent)
                && self.take_from(agent, access, size, &room)
        })
    }

    /// What quota leaves the role now.
    pub(crate) fn room(&self, access: &Access) -> Room {
        let room = |accounts: &QuotaAccounts| accounts.room(self.cluster, &access.request, Returned::All);
        self.accounts.as_ref().map(room).unwrap_or_default()
    }

    /// Gives quota back for resources that a task held, and says how much. Their room does not become free.
    pub(crate) fn release(&mut self, resources: &[Resource]) -> Quantities {
        let mut released = Quantities::default();
        for one in resources.iter().take(if self.accounts.is_some() { usize::MAX } else { 0 }) {
            let Kind { name, owner, traits, .. } = self.cluster.kinds[one.kind];
            if traits.scalar && owner.is_none() && !traits.revocable {
                self.enter(Entry::Booked { role: one.holder, name, consumed: -one.amount, available: one.amount });
                released.add(name, one.amount);
            }
        }
        released
    }

    /// For an agent that has gone, and whose work has been released.
    pub(crate) fn write_off(&mut self, agent: AgentId) {
        for lot in self.cluster.inventory().on(agent).iter().filter(|lot| lot.traits.scalar) {
            let available = if lot.is_rationed() { -lot.total } else { 0 };
            self.enter(Entry::Booked { role: lot.owner, name: lot.name, consumed: -lot.total, available });
        }
    }

    /// Where [`Self::rewind`] can come back to.
    pub(crate) fn mark(&self) -> usize {
        self.journal.len()
    }

    pub(crate) fn rewind(&mut self, mark: usize) {
        for entry in self.journal.split_off(mark).into_iter().rev() {
            self.apply(entry, -1);
        }
    }

    fn take_from(&mut self, agent: AgentId, access: &Access, size: &Quantities, room: &Room) -> bool {
        let free = Free::after(&self.taken[agent], self.cluster, agent, size, |kind| access.kinds[kind]);
        let is_affordable = |(cost, _): &(Quantities, _)| cost.iter().all(|(name, amount)| amount <= room.cap(name));
        let Some((cost, _)) = free.batches(size, free.copies(size).min(1)).pop().filter(is_affordable) else {
            return false;
        };
        free.first_copy(size).for_each(|(place, amount)| self.enter(Entry::Taken { agent, place, amount }));
        for (name, amount) in cost.iter() {
            self.enter(Entry::Booked { role: access.request.role.id, name, consumed: amount, available: -amount });
        }
        true
    }

    fn enter(&mut self, entry: Entry) {
        self.apply(entry, 1);
        self.journal.push(entry);
    }

    fn apply(&mut self, entry: Entry, sign: Milli) {
        match (entry, &mut self.accounts) {
            (Entry::Taken { agent, place, amount }, _) => {
                let (lots, spare) = (self.cluster.inventory().on(agent), &mut self.spare[agent]);
                self.taken[agent].resize(lots.len(), 0);
                self.taken[agent][place] += sign * amount;
                if let Some(essential) = ESSENTIALS.iter().position(|&name| name == lots[place].name) {
                    spare.all[essential] -= sign * amount;
                    spare.unreserved[essential] -= if lots[place].owner.is_none() { sign * amount } else { 0 };
                }
            }
            (Entry::Booked { role, name, consumed, available }, Some(accounts)) => {
                accounts.book(self.cluster, role, name, sign * consumed, sign * available);
            }
            (Entry::Booked { .. }, None) => {}
        }
    }
}
