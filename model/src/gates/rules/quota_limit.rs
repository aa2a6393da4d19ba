//! Only a role's own limit counts: a parent's never stops offers to its child.

use super::prelude::*;
use crate::order::Ordered;
use crate::words::figure;
use itertools::Itertools;

pub const GATE: Gate = Gate {
    name: "quota_limit",
    step: Step::Quota,
    effect: Effect::Withholds,
    brief: "the role is at its limit",
    tally: "by the role's limit",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.surely(&case.shortfalls.limit)
}

/// The limited names of which too little is left to make an offer, or else all limited names.
pub fn exhausted(case: &Case) -> Vec<NameId> {
    let room = case.room().limit;
    let least = |name| case.terms.minimum.alternatives.iter().map(|least| least.get(name)).max().unwrap_or(0).max(1);
    let short = room.iter().filter(|&(name, left)| left < least(name)).map(|(name, _)| name).collect_vec();
    if short.is_empty() { room.iter().map(|(name, _)| name).collect() } else { short }
}

pub fn reason(case: &Case) -> Text {
    let (cluster, names, room) = (&case.cluster, exhausted(case), case.room());
    let (Some(role), Some(&first)) = (case.request.role.id, names.first()) else { return GATE.brief.into() };
    let limit = &case.request.quota_of(cluster, role).limit;
    let of = |limits: &Limits| cluster.say_each(names.iter().map(|&name| (name, limits.cap(name))));
    let standing = if names.iter().all(|&name| room.limit.cap(name) == 0) {
        " is at its limit of ".to_owned()
    } else {
        format!(" has only {} left under its limit of ", of(&room.limit))
    };
    let origin =
        if cluster.policy.guarantee_is_limit() { " (before Mesos 1.9 a guarantee is also the limit)" } else { "" };
    let holders = cluster.holders().get(&(role, first), || holders(case, role, first));
    text!["role ", role, standing, of(limit), origin, Text::clone(&holders)]
}

/// "; reef holds 6 CPU, spark 4".
fn holders(case: &Case, role: RoleId, name: NameId) -> Text {
    let cluster = &case.cluster;
    let counts = |held: RoleId| held == role || (cluster.policy.quota_counts_children && cluster.is_within(held, role));
    let held = cluster.live_frameworks().map(|(id, framework)| {
        let holdings = framework.holdings.iter().filter(|holding| holding.role.role().is_some_and(counts));
        (id, holdings.map(|holding| holding.amounts.get(name)).fold(0, Milli::saturating_add))
    });
    let held = held.filter(|&(_, amount)| amount > 0).ordered_by_key(|&(_, amount)| -amount).collect_vec();
    let idle =
        held.iter().fold(cluster.accounts().consumed[role].get(name), |rest, &(_, amount)| rest.saturating_sub(amount));
    let mut parts = held
        .iter()
        .enumerate()
        .map(|(index, &(id, amount))| {
            if index == 0 {
                text![id, " holds ", cluster.say(name, amount)]
            } else {
                text![id, " ", figure(name, amount)]
            }
        })
        .collect_vec();
    if idle > 0 && !cluster.coverage.partial_view {
        parts.insert(parts.len().min(2), text!["idle reservations count for ", cluster.say(name, idle)]);
    }
    if parts.is_empty() { Text::default() } else { text!["; ", Text::list(parts)] }
}
