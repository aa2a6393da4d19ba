//! Roles side by side in one resource: who holds it in each, what is idle, and how each stands to its quota.

use super::roles::{Gauge, RoleTree};
use crate::cluster::{Cluster, FrameworkId, Milli, NameId, Part, RoleId};
use crate::order::Ordered;
use foldhash::HashMap;
use std::cmp::Reverse;

/// Amounts cover the role's whole subtree.
pub struct RoleBar {
    pub role: RoleId,
    /// The largest first. They add up to no more than is allocated.
    pub holders: Vec<(FrameworkId, Milli)>,
    pub allocated: Milli,
    /// Reserved, and not allocated.
    pub idle: Milli,
    pub gauge: Gauge,
    /// In whichever resource its quota presses most.
    pub pressing: Option<Gauge>,
    /// Those that have any, each with what is allocated and what is idle.
    pub children: Vec<(RoleId, [Milli; 2])>,
    pub has_children: bool,
    pub standing: RoleStanding,
}

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RoleStanding {
    AtLimit,
    Leaking,
    UnderGuarantee,
    WithinLimit,
    GuaranteeMet,
    NoQuota,
    Unknown,
}

impl RoleStanding {
    pub fn is_trouble(self) -> bool {
        matches!(self, Self::AtLimit | Self::Leaking | Self::UnderGuarantee)
    }

    pub fn has_quota(self) -> bool {
        matches!(self, Self::AtLimit | Self::UnderGuarantee | Self::WithinLimit | Self::GuaranteeMet)
    }
}

impl RoleBar {
    pub fn length(&self) -> Milli {
        self.allocated.saturating_add(self.idle)
    }
}

/// The top-level roles, or `root` and its children. `leaking` are the roles of leaked reservations.
pub fn role_bars(
    cluster: &Cluster,
    tree: &RoleTree,
    leaking: &[RoleId],
    root: Option<RoleId>,
    name: NameId,
) -> Vec<RoleBar> {
    let is_row = |role: RoleId| cluster.roles[role].parent == root || Some(role) == root;
    let mut held: HashMap<RoleId, HashMap<FrameworkId, Milli>> = HashMap::default();
    for (id, holding) in cluster.holdings() {
        for row in holding.role.role().into_iter().flat_map(|role| cluster.lineage(role)).filter(|&role| is_row(role)) {
            let sum = held.entry(row).or_default().entry(id).or_default();
            *sum = sum.saturating_add(holding.amounts.get(name));
        }
    }
    let mut below: HashMap<Option<RoleId>, Vec<RoleId>> = HashMap::default();
    tree.outline.iter().for_each(|row| below.entry(cluster.roles[row.role].parent).or_default().push(row.role));
    let amounts =
        |role: RoleId| [&tree.usage[role].allocated, &tree.usage[role].reserved_idle].map(|all| all.get(name));

    let bar = |role: RoleId| {
        let ([allocated, idle], gauges) = (amounts(role), tree.gauges(cluster, role));
        let largest = held.remove(&role).into_iter().flatten().ordered_by_key(|&(id, amount)| (Reverse(amount), id));
        // Agents and frameworks may have been read at different moments.
        let holders = largest.scan(allocated, |left, (id, amount)| {
            let amount = amount.min(*left);
            *left -= amount;
            (amount > 0).then_some((id, amount))
        });
        let children = below.get(&Some(role)).map_or(&[][..], Vec::as_slice);
        let standing = match () {
            () if gauges.iter().any(Gauge::is_at_limit) => RoleStanding::AtLimit,
            () if leaking.iter().any(|&one| cluster.is_within(one, role)) => RoleStanding::Leaking,
            () if gauges.iter().any(Gauge::is_under_guarantee) => RoleStanding::UnderGuarantee,
            () if gauges.iter().any(|gauge| gauge.limit.is_some()) => RoleStanding::WithinLimit,
            () if !gauges.is_empty() => RoleStanding::GuaranteeMet,
            () if cluster.knows(Part::Quota) => RoleStanding::NoQuota,
            () => RoleStanding::Unknown,
        };
        RoleBar {
            role,
            holders: holders.collect(),
            allocated,
            idle,
            gauge: tree.gauge(cluster, role, name),
            pressing: gauges.first().copied(),
            children: children.iter().map(|&child| (child, amounts(child))).filter(|child| child.1 != [0, 0]).collect(),
            has_children: !children.is_empty(),
            standing,
        }
    };
    tree.outline.iter().map(|row| row.role).filter(|&role| is_row(role) && tree.usage[role].is_known).map(bar).collect()
}
