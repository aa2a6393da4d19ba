//! Signs that a reservation which nobody can use now is still meant. With any, we print no request to release it.

use crate::cluster::*;
use crate::rollups::Entry;
use crate::words::{Text, text};
use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// A live framework still runs work in the role, which it has left.
    WorkInRole(FrameworkId),
    /// A label holds a live framework's id.
    Label(FrameworkId),
    /// A live framework has its principal, and no removed one is known to have made it.
    Principal(FrameworkId),
    /// Its agent is scheduled for maintenance, or someone has taken it out of use.
    Maintenance,
}

/// The live frameworks, by what could tie them to a reservation.
pub struct Owners<'a> {
    cluster: &'a Cluster,
    by_role_left: HashMap<RoleId, FrameworkId>,
    by_id: HashMap<&'a str, FrameworkId>,
    by_principal: HashMap<&'a str, FrameworkId>,
}

impl<'a> Owners<'a> {
    pub fn of(cluster: &'a Cluster) -> Self {
        let left = cluster.live_frameworks().flat_map(|(id, one)| {
            let roles = one.holdings.iter().filter_map(|holding| holding.role.role());
            roles
                .filter(|&role| one.subscription(role).is_none())
                .flat_map(|role| cluster.lineage(role))
                .map(move |role| (role, id))
        });
        Self {
            cluster,
            by_role_left: left.collect(),
            by_id: cluster.live_frameworks().map(|(id, one)| (&*one.id, id)).collect(),
            by_principal: cluster
                .live_frameworks()
                .filter_map(|(id, one)| Some((one.principal.as_deref()?, id)))
                .collect(),
        }
    }

    pub fn sign(&self, entry: &Entry, has_removed_maker: bool) -> Option<Sign> {
        let (cluster, agent) = (self.cluster, &self.cluster.agents[entry.agent]);
        let labelled =
            || entry.reservation(cluster).labels.iter().find_map(|&(_, value)| self.by_id.get(&cluster.texts[value?]));
        let namesake = || self.by_principal.get(entry.principal(cluster).filter(|_| !has_removed_maker)?);
        let is_in_maintenance = agent.window.is_some()
            || matches!(agent.state, AgentState::Draining | AgentState::Drained | AgentState::Deactivated);
        (self.by_role_left.get(&entry.role).copied().map(Sign::WorkInRole))
            .or_else(|| labelled().copied().map(Sign::Label))
            .or_else(|| namesake().copied().map(Sign::Principal))
            .or(is_in_maintenance.then_some(Sign::Maintenance))
    }
}

impl Sign {
    pub fn framework(self) -> Option<FrameworkId> {
        match self {
            Self::WorkInRole(id) | Self::Label(id) | Self::Principal(id) => Some(id),
            Self::Maintenance => None,
        }
    }

    /// As a sentence.
    pub fn say(self, role: RoleId) -> Text {
        match self {
            Self::WorkInRole(id) => text![id, " still runs work in role ", role, ", which it has left."],
            Self::Label(id) => text!["A label on it names ", id, ", which is still registered."],
            Self::Principal(id) => text![id, " has its principal, and is still registered."],
            Self::Maintenance => {
                "Its agent is under or due for maintenance, so its owner may have been stopped for that.".into()
            }
        }
    }

    pub fn remedy(self, cluster: &Cluster, role: RoleId) -> Text {
        let is_in_role =
            |id: FrameworkId| cluster.frameworks[id].subscriptions.iter().any(|one| cluster.is_within(one.role, role));
        let way = match self.framework() {
            Some(id) if is_in_role(id) => text!["Let ", id, " use those agents again."],
            Some(id) => text![id, " gets it again by subscribing to role ", role, "."],
            None => "Look again once the maintenance is over.".into(),
        };
        text![way, " It may still be meant, so no requests to release it are given."]
    }
}
