//! A guarantee keeps resources back from everyone else, even if its role has no framework.

use super::prelude::*;
use crate::gates::Returned;
use itertools::Itertools;

pub const GATE: Gate = Gate {
    name: "quota_headroom",
    step: Step::Quota,
    effect: Effect::Withholds,
    brief: "kept back for other roles' guarantees",
    tally: "for other roles' guarantees",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.surely(&case.shortfalls.headroom)
}

/// The roles whose guarantees are in the way, with what each is owed of the names that are short.
pub fn creditors(case: &Case) -> Vec<(RoleId, Quantities)> {
    let (cluster, room) = (&case.cluster, case.room());
    let is_short = |name| room.surplus.cap(name) < cluster.inventory().largest.get(name).max(1);
    let unmet = cluster.accounts().unmet(cluster, case.request.quota.as_ref(), Returned::All).into_iter();
    let others =
        unmet.filter(|&(role, _)| Some(role) != case.request.role.id).map(|(role, owed)| (role, owed.only(is_short)));
    others.filter(|(_, owed)| !owed.is_empty()).collect()
}

pub fn reason(case: &Case) -> Text {
    let (cluster, creditors) = (&case.cluster, creditors(case));
    if creditors.is_empty() {
        return GATE.brief.into();
    }
    let owed: Quantities = creditors.iter().map(|(_, owed)| owed).sum();
    let free = cluster.say_each(owed.iter().map(|(name, _)| (name, cluster.accounts().available.get(name))));
    let whose = match creditors.iter().exactly_one() {
        Ok((role, _)) => text![*role, "'s guarantee"],
        Err(_) => text!["the guarantees of ", Text::list(creditors.iter().map(|(role, _)| *role))],
    };
    text![cluster.say_all(&owed), " are kept back for ", whose, ", and the cluster has ", free, " free and unreserved"]
}
