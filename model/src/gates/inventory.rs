//! What is idle on each agent. Agents with the same resources in the same use form a class and share one entry.

use crate::cluster::*;
use foldhash::HashMap;
use index_vec::{IndexVec, index_vec};

index_vec::define_index_type! { struct ClassId = u32; }

/// One kind of resource on one agent.
#[derive(Clone, Copy)]
pub struct Lot {
    pub kind: KindId,
    pub name: NameId,
    pub owner: Option<RoleId>,
    pub traits: Traits,
    pub total: Milli,
    pub allocated: Milli,
    pub offered: Milli,
}

impl Lot {
    /// Neither allocated nor on offer.
    pub fn untouched(&self) -> Milli {
        self.total - self.allocated - self.offered
    }

    /// What the allocator could offer with `returned` of the present offers back. A shared volume is always there.
    pub fn available(&self, returned: Milli) -> Milli {
        if self.traits.shared { self.total } else { self.untouched() + returned.min(self.offered) }
    }

    /// Only these are cut by quota.
    pub fn is_rationed(&self) -> bool {
        self.traits.scalar && self.owner.is_none() && !self.traits.revocable
    }
}

pub struct Inventory {
    classes: Lists<ClassId, Lot>,
    class_of: IndexVec<AgentId, ClassId>,
    /// The agents that hold a reservation to each role.
    pub reserved_on: IndexVec<RoleId, Vec<AgentId>>,
    /// The most that any one agent has of each name.
    pub largest: Quantities,
}

impl Inventory {
    pub fn new(cluster: &Cluster) -> Self {
        let mut inventory = Self {
            classes: Lists::default(),
            class_of: IndexVec::with_capacity(cluster.agents.len()),
            reserved_on: index_vec![Vec::new(); cluster.roles.len()],
            largest: Quantities::default(),
        };
        let mut known = HashMap::default();
        for (id, agent) in cluster.agents.iter_enumerated() {
            let class = *known.entry((agent.total, agent.allocated, agent.offered)).or_insert_with(|| {
                inventory.largest += &(&cluster.sum(agent.total) - &inventory.largest);
                inventory.classes.push(lots(cluster, agent))
            });
            inventory.class_of.push(class);
            for owner in inventory.classes[class].iter().filter_map(|lot| lot.owner) {
                if inventory.reserved_on[owner].last() != Some(&id) {
                    inventory.reserved_on[owner].push(id);
                }
            }
        }
        inventory
    }

    pub fn on(&self, agent: AgentId) -> &[Lot] {
        &self.classes[self.class_of[agent]]
    }

    pub fn class(&self, agent: AgentId) -> usize {
        self.class_of[agent].index()
    }

    pub fn classes(&self) -> usize {
        self.classes.count()
    }
}

fn lots<'a>(cluster: &'a Cluster, agent: &'a Agent) -> impl Iterator<Item = Lot> + 'a {
    cluster.bags[agent.total].chunk_by(|a, b| a.kind == b.kind).map(|same_kind| {
        let (id, total) = (same_kind[0].kind, amount_of_kind(same_kind, same_kind[0].kind));
        let kind = &cluster.kinds[id];
        let allocated = amount_of_kind(&cluster.bags[agent.allocated], id).min(total);
        let offered = amount_of_kind(&cluster.bags[agent.offered], id).min(total - allocated);
        Lot { kind: id, name: kind.name, owner: kind.owner, traits: kind.traits, total, allocated, offered }
    })
}

pub fn amount_of_kind(resources: &[Resource], kind: KindId) -> Milli {
    let from = resources.partition_point(|one| one.kind < kind);
    resources[from..].iter().take_while(|one| one.kind == kind).fold(0, |sum, one| sum.saturating_add(one.amount))
}
