//! The role tree, with each role's use, its share, and the order in which roles get offers.

use super::{Reach, Share};
use crate::cluster::*;
use crate::gates::{Analysis, add_to_ancestors};
use crate::order::{Ordered, natural_key};
use index_vec::{IndexVec, index_vec};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RoleTree {
    pub usage: IndexVec<RoleId, Usage>,
    /// Parents before their children, in natural order.
    pub outline: Vec<OutlinedRole>,
    /// The roles that have frameworks, first in line first.
    pub queue: Vec<QueuedRole>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct OutlinedRole {
    pub role: RoleId,
    pub depth: usize,
}

/// Amounts cover the role's whole subtree.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Usage {
    /// A summary does not say under which roles resources are used. Only `reserved` holds then.
    pub is_known: bool,
    pub allocated: Quantities,
    pub offered: Quantities,
    pub reserved: Quantities,
    /// Empty where the source does not tell how much of a reservation is used.
    pub reserved_idle: Quantities,
    /// What counts against its quota: allocations and idle reservations.
    pub consumed: Quantities,
    /// `None` where the cluster's size or the weights are unknown.
    pub share: Option<Share>,
    /// Of this role only, first in line first.
    pub frameworks: Vec<FrameworkId>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct QueuedRole {
    pub role: RoleId,
    /// It goes first, as it is under its guarantee.
    pub owed: bool,
    /// Its first framework that can be offered an agent, and has not declined them all.
    pub taker: Option<FrameworkId>,
}

/// How near a role is to one bound of its quota.
#[derive(Clone, Copy)]
pub struct Gauge {
    pub name: NameId,
    pub consumed: Milli,
    pub guarantee: Option<Milli>,
    pub limit: Option<Milli>,
}

impl Gauge {
    /// A limit of zero forbids a resource, and a role that keeps to that has run out of nothing.
    pub fn is_at_limit(&self) -> bool {
        self.consumed > 0 && self.limit.is_some_and(|limit| self.consumed >= limit)
    }

    pub fn is_under_guarantee(&self) -> bool {
        self.guarantee.is_some_and(|guarantee| self.consumed < guarantee)
    }

    /// "10 of 10 CPU limit", "28 of 40 CPU guaranteed".
    pub fn caption(&self, cluster: &Cluster) -> String {
        let of = |bound| {
            let scale = crate::words::Scale::of(self.name, bound);
            format!("{} of {}", scale.number(self.consumed), cluster.say(self.name, bound))
        };
        match (self.guarantee, self.limit) {
            (Some(guarantee), limit) if self.is_under_guarantee() || limit.is_none() => {
                format!("{} guaranteed", of(guarantee))
            }
            (_, Some(0)) if self.consumed > 0 => {
                format!("{}, over a limit of 0", cluster.say(self.name, self.consumed))
            }
            (_, Some(limit)) => format!("{} limit", of(limit)),
            _ if cluster.knows(Part::Quota) => format!("{}, no limit", cluster.say(self.name, self.consumed)),
            _ => format!("{}, limit unknown", cluster.say(self.name, self.consumed)),
        }
    }
}

impl RoleTree {
    pub fn gauge(&self, cluster: &Cluster, role: RoleId, name: NameId) -> Gauge {
        let quota = &cluster.roles[role].quota;
        let guarantee = Some(quota.guarantee.get(name)).filter(|&amount| amount > 0);
        Gauge { name, consumed: self.usage[role].consumed.get(name), guarantee, limit: quota.limit.get(name) }
    }

    /// One for each name in the role's quota, the most pressing first.
    pub fn gauges(&self, cluster: &Cluster, role: RoleId) -> Vec<Gauge> {
        let quota = &cluster.roles[role].quota;
        let names = quota.guarantee.iter().chain(quota.limit.iter()).map(|(name, _)| name).ordered().dedup();
        let gauges = names.map(|name| self.gauge(cluster, role, name));
        gauges
            .ordered_by_key(|gauge| (!gauge.is_at_limit(), !gauge.is_under_guarantee(), gauge.limit == Some(0)))
            .collect()
    }
}

pub(crate) fn role_tree(
    analysis: &Analysis,
    reach: &[Reach],
    total: &Quantities,
    would_take: impl Fn(&Reach) -> bool,
) -> RoleTree {
    let (own, mut usage) = usage(analysis);
    let share = |amounts: &Quantities, weight: f64| Share::of(analysis, amounts, total, weight);
    for (role, usage) in analysis.roles.iter().zip(&mut usage) {
        let held = [&usage.allocated, &usage.offered].into_iter().sum();
        usage.share = role.weight.filter(|_| !total.is_empty() && usage.is_known).map(|weight| share(&held, weight));
    }
    let in_role = |one: &Reach| {
        let framework = &analysis.frameworks[one.framework];
        let mut held = framework.allocated_in(one.role);
        framework
            .offers
            .iter()
            .filter(|offer| offer.role == Some(one.role))
            .for_each(|offer| held += &analysis.sum(offer.resources));
        share(&held, 1.0).weighted
    };
    let mut takers = index_vec![None; analysis.roles.len()];
    for (_, one) in reach.iter().map(|one| (in_role(one), one)).ordered_by(|(a, _), (b, _)| a.total_cmp(b)) {
        usage[one.role].frameworks.push(one.framework);
        takers[one.role] = takers[one.role].or((one.surely_open() > 0 && would_take(one)).then_some(one.framework));
    }

    let by_name = analysis.roles.indices().ordered_by_key(|&role| natural_key(&analysis.roles[role].name));
    let children = by_name.into_group_map_by(|&role| analysis.roles[role].parent);
    let below = |parent: Option<RoleId>| children.get(&parent).into_iter().flatten().copied();
    let mut outline = Vec::new();
    let mut stack = below(None).rev().map(|role| (role, 0)).collect_vec();
    while let Some((role, depth)) = stack.pop() {
        outline.push(OutlinedRole { role, depth });
        stack.extend(below(Some(role)).rev().map(|child| (child, depth + 1)));
    }

    // Lowest share first at each level. A parent's own frameworks compete with its children as one more of them.
    let place = |role: RoleId| {
        let mut path = analysis
            .lineage(role)
            .map(|role| (usage[role].share.unwrap_or_default().weighted, &*analysis.roles[role].name))
            .collect_vec();
        path.reverse();
        path.push((share(&own[role], 1.0).weighted, ""));
        path.into_iter().map(|(share, name)| (share.to_bits(), name)).collect_vec()
    };
    let is_owed = |role: RoleId| !(&analysis.roles[role].quota.guarantee - &usage[role].consumed).is_empty();
    let waiting =
        analysis.roles.indices().filter(|&role| !usage[role].frameworks.is_empty() && usage[role].share.is_some());
    let queue = waiting.ordered_by_key(|&role| (!is_owed(role), place(role)));
    let queue = queue.map(|role| QueuedRole { role, owed: is_owed(role), taker: takers[role] }).collect();
    RoleTree { usage, outline, queue }
}

/// What each role holds by itself, and its usage with its subtree.
fn usage(analysis: &Analysis) -> (IndexVec<RoleId, Quantities>, IndexVec<RoleId, Usage>) {
    let [mut allocated, mut offered, mut reserved, mut idle] =
        [(); 4].map(|()| index_vec![Quantities::default(); analysis.roles.len()]);
    for agent in &analysis.agents {
        for (bag, sums) in
            [(agent.allocated, &mut allocated), (agent.offered, &mut offered), (agent.total, &mut reserved)]
        {
            for one in &analysis.bags[bag] {
                let kind = &analysis.kinds[one.kind];
                if let Some(role) = one.holder.or(kind.owner.filter(|_| bag == agent.total)) {
                    sums[role].add(kind.name, one.amount);
                }
            }
        }
    }
    for role in analysis.roles.indices().filter(|_| analysis.knows_reservation_use()) {
        let lots = analysis.inventory().reserved_on[role].iter().flat_map(|&agent| analysis.inventory().on(agent));
        lots.filter(|lot| lot.owner == Some(role)).for_each(|lot| idle[role].add(lot.name, lot.total - lot.allocated));
    }
    let has_agents = analysis.knows(Part::Agents);
    if !has_agents {
        let holdings = analysis.frameworks.iter().flat_map(|framework| &framework.holdings);
        holdings
            .filter_map(|one| Some((one.role.role()?, &one.amounts)))
            .for_each(|(role, amounts)| allocated[role] += amounts);
    }
    let own =
        allocated.iter().zip(&offered).map(|(allocated, offered)| [allocated, offered].into_iter().sum()).collect();
    [&mut allocated, &mut offered, &mut reserved, &mut idle]
        .into_iter()
        .for_each(|sums| add_to_ancestors(analysis, sums));
    // A summary has agents, but does not say under which roles they are used.
    let is_computed =
        has_agents && (analysis.knows(Part::Tasks) || allocated.iter().any(|amounts| !amounts.is_empty()));
    let usage = analysis.roles.iter_enumerated().map(|(id, role)| match &role.listed {
        Some(listed) if !is_computed => {
            let consumed = listed.consumed.clone().unwrap_or_else(|| listed.allocated.clone());
            Usage {
                is_known: true,
                allocated: listed.allocated.clone(),
                offered: listed.offered.clone(),
                reserved: listed.reserved.clone(),
                consumed,
                ..Usage::default()
            }
        }
        _ => {
            let consumed = if has_agents { &analysis.accounts().consumed[id] } else { &allocated[id] }.clone();
            Usage {
                is_known: is_computed || (!has_agents && analysis.knows(Part::Subscriptions)),
                allocated: allocated[id].clone(),
                offered: offered[id].clone(),
                reserved: reserved[id].clone(),
                reserved_idle: idle[id].clone(),
                consumed,
                ..Usage::default()
            }
        }
    });
    (own, usage.collect())
}
