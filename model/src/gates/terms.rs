use super::accounts::{QuotaAccounts, Returned, Room};
use super::inventory::{Inventory, Lot};
use super::request::Request;
use crate::cluster::*;

/// All of a request that bears on the size of an offer. Frameworks on equal terms share their results.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Terms {
    /// The nearest role at or above the request's that has reservations.
    pub reserver: Option<RoleId>,
    pub capabilities: Capabilities,
    pub minimum: Minimum,
    /// With every offer returned.
    pub room: Room,
    /// With only the framework's own offers returned.
    pub room_now: Room,
    /// The framework, if it holds offers.
    pub holder: Option<FrameworkId>,
}

impl Terms {
    pub fn new(cluster: &Cluster, inventory: &Inventory, accounts: &QuotaAccounts, request: &Request) -> Self {
        let holder = request.framework.filter(|&id| !cluster.frameworks[id].offers.is_empty());
        let mut lineage = request.role.nearest.into_iter().flat_map(|role| cluster.lineage(role));
        let room = |returned| accounts.room(cluster, request, returned).clamped(&inventory.largest);
        let of_agents = [Capability::Gpu, Capability::RegionAware, Capability::MultiRole];
        Self {
            reserver: lineage.find(|&role| !inventory.reserved_on[role].is_empty()),
            capabilities: of_agents.into_iter().fold(request.capabilities, |set, one| set.with(one, false)),
            minimum: request.minimum.as_ref().unwrap_or(&cluster.policy.minimum).clone(),
            room: room(Returned::All),
            room_now: room(Returned::Own(holder)),
            holder,
        }
    }

    pub fn reaches(&self, cluster: &Cluster, lot: &Lot) -> bool {
        lot.owner.is_none_or(|owner| self.reserver.is_some_and(|role| cluster.is_within(role, owner)))
    }
}
