//! The allocator's quota accounts: what each role has consumed, and what must be kept back for guarantees.

use super::inventory::Inventory;
use super::request::Request;
use crate::cluster::*;
use index_vec::{IndexVec, index_vec};

/// Which outstanding offers are taken to have been declined.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Returned {
    All,
    /// Those of this framework, if any.
    Own(Option<FrameworkId>),
}

#[derive(Clone, Default)]
pub struct QuotaAccounts {
    /// Reservations, used or not, and rationed resources that are allocated.
    pub consumed: IndexVec<RoleId, Quantities>,
    /// Rationed resources on offer.
    offered: IndexVec<RoleId, Quantities>,
    all_offered: Quantities,
    /// Rationed resources that are not allocated, on any registered agent.
    pub available: Quantities,
    guaranteed: Vec<RoleId>,
    /// What guarantees require with all offers returned.
    required_without_offers: Quantities,
    /// The same, with none returned.
    required_with_offers: Quantities,
}

/// How much of the rationed resources one more offer to a role may hold.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Room {
    /// What is left under the role's own limit.
    pub limit: Limits,
    /// What is left of its own guarantee.
    pub unmet: Quantities,
    /// What is free beyond all guarantees, for the names that any guarantee needs.
    pub surplus: Limits,
    /// Guarantees need more of some name than is free.
    pub deficit: bool,
}

impl Room {
    /// The most of a name that an offer may hold. What a role is owed ignores the headroom of others.
    pub fn cap(&self, name: NameId) -> Milli {
        let owed = self.unmet.get(name);
        self.limit.cap(name).max(owed).min(self.surplus.cap(name).saturating_add(owed))
    }

    /// Room beyond the largest agent changes no verdict, and roles with equal rooms share their work.
    pub(super) fn clamped(&self, largest: &Quantities) -> Self {
        let clamp = |limits: &Limits| limits.iter().map(|(name, room)| (name, room.min(largest.get(name)))).collect();
        Self {
            limit: clamp(&self.limit),
            unmet: self.unmet.map(|name, amount| amount.min(largest.get(name))),
            surplus: clamp(&self.surplus),
            deficit: self.deficit,
        }
    }
}

impl QuotaAccounts {
    pub fn new(cluster: &Cluster, inventory: &Inventory) -> Self {
        let by_role = || index_vec![Quantities::default(); cluster.roles.len()];
        let (mut consumed, mut offered) = (by_role(), by_role());
        let (mut available, mut all_offered) = (Quantities::default(), Quantities::default());
        for (id, agent) in cluster.agents.iter_enumerated() {
            for lot in inventory.on(id).iter().filter(|lot| lot.traits.scalar) {
                if let Some(owner) = lot.owner {
                    consumed[owner].add(lot.name, lot.total);
                } else if lot.is_rationed() {
                    available.add(lot.name, lot.total - lot.allocated);
                    all_offered.add(lot.name, lot.offered);
                }
            }
            for (bag, account) in [(agent.allocated, &mut consumed), (agent.offered, &mut offered)] {
                for (name, one) in rationed(cluster, bag) {
                    if let Some(holder) = one.holder {
                        account[holder].add(name, one.amount);
                    }
                }
            }
        }
        if cluster.policy.quota_counts_children {
            add_to_ancestors(cluster, &mut consumed);
            add_to_ancestors(cluster, &mut offered);
        }
        let has_guarantee = |role: &Role| role.parent.is_none() && !role.quota.guarantee.is_empty();
        let guaranteed = cluster.roles.indices().filter(|&role| has_guarantee(&cluster.roles[role])).collect();
        let mut accounts = Self { consumed, offered, all_offered, available, guaranteed, ..Self::default() };
        accounts.required_without_offers = accounts.required_for(cluster, None, Returned::All);
        accounts.required_with_offers = accounts.required_for(cluster, None, Returned::Own(None));
        accounts
    }

    pub fn room(&self, cluster: &Cluster, request: &Request, returned: Returned) -> Room {
        let required = match (returned, &request.quota) {
            (Returned::All, None) => self.required_without_offers.clone(),
            (Returned::Own(None), None) => self.required_with_offers.clone(),
            _ => self.required_for(cluster, request.quota.as_ref(), returned),
        };
        let available = &self.available - &self.still_offered(cluster, None, returned);
        let surplus = required.iter().map(|(name, amount)| (name, available.get(name) - amount)).collect();
        let mut room = Room { surplus, deficit: !available.covers(&required), ..Room::default() };
        if let Some(role) = request.role.id {
            let (quota, consumed) = (request.quota_of(cluster, role), self.consumed_by(cluster, role, returned));
            room.limit = quota.limit.iter().map(|(name, limit)| (name, limit - consumed.get(name))).collect();
            room.unmet = &quota.guarantee - &consumed;
        }
        room
    }

    /// Changes what a role has consumed and what is available, for a plan in which every offer is returned.
    pub fn book(&mut self, cluster: &Cluster, role: Option<RoleId>, name: NameId, consumed: Milli, available: Milli) {
        self.available.shift(name, available);
        let depth = if cluster.policy.quota_counts_children { usize::MAX } else { 1 };
        for role in role.into_iter().flat_map(|role| cluster.lineage(role)).take(depth) {
            let Role { parent, quota, .. } = &cluster.roles[role];
            let owed = |consumed: &Quantities| (quota.guarantee.get(name) - consumed.get(name)).max(0);
            let owed_before = owed(&self.consumed[role]);
            self.consumed[role].shift(name, consumed);
            if parent.is_none() {
                self.required_without_offers.shift(name, owed(&self.consumed[role]) - owed_before);
            }
        }
    }

    /// The top-level roles that are still owed something, with what.
    pub fn unmet(
        &self,
        cluster: &Cluster,
        edit: Option<&(RoleId, Quota)>,
        returned: Returned,
    ) -> Vec<(RoleId, Quantities)> {
        let unedited = self.guaranteed.iter().filter(|&&role| edit.is_none_or(|(edited, _)| *edited != role));
        let quotas =
            unedited.map(|&role| (role, &cluster.roles[role].quota)).chain(edit.map(|(role, quota)| (*role, quota)));
        let unmet = quotas.map(|(role, quota)| (role, &quota.guarantee - &self.consumed_by(cluster, role, returned)));
        unmet.filter(|(_, unmet)| !unmet.is_empty()).collect()
    }

    fn required_for(&self, cluster: &Cluster, edit: Option<&(RoleId, Quota)>, returned: Returned) -> Quantities {
        self.unmet(cluster, edit, returned).iter().map(|(_, unmet)| unmet).sum()
    }

    fn consumed_by(&self, cluster: &Cluster, role: RoleId, returned: Returned) -> Quantities {
        [&self.consumed[role], &self.still_offered(cluster, Some(role), returned)].into_iter().sum()
    }

    /// To one role, or to all.
    fn still_offered(&self, cluster: &Cluster, role: Option<RoleId>, returned: Returned) -> Quantities {
        let offered = role.map_or(&self.all_offered, |role| &self.offered[role]);
        let own = match returned {
            Returned::Own(own) if !offered.is_empty() => {
                own.into_iter().flat_map(|own| &cluster.frameworks[own].offers)
            }
            _ => return Quantities::default(),
        };
        let counted =
            own.filter(|offer| role.is_none_or(|role| offer.role.is_some_and(|to| cluster.is_within(to, role))));
        offered
            - &counted
                .flat_map(|offer| rationed(cluster, offer.resources))
                .map(|(name, one)| (name, one.amount))
                .collect()
    }
}

fn rationed(cluster: &Cluster, bag: BagId) -> impl Iterator<Item = (NameId, &Resource)> {
    cluster.bags[bag].iter().filter_map(|one| {
        let kind = &cluster.kinds[one.kind];
        (kind.traits.scalar && kind.owner.is_none() && !kind.traits.revocable).then_some((kind.name, one))
    })
}

/// Makes each role's amounts cover its subtree. A parent's index is always below its children's.
pub(crate) fn add_to_ancestors(cluster: &Cluster, amounts: &mut IndexVec<RoleId, Quantities>) {
    for (id, role) in cluster.roles.iter_enumerated().rev() {
        if let Some(parent) = role.parent {
            let own = amounts[id].clone();
            amounts[parent] += &own;
        }
    }
}
