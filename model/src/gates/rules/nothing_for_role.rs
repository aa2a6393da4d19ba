use super::prelude::*;
use itertools::Itertools;

pub const GATE: Gate = Gate {
    name: "nothing_for_role",
    step: Step::Free,
    effect: Effect::Withholds,
    brief: "all is allocated, or reserved for other roles",
    tally: "for having nothing free for this role",
    agents,
    reason: Wording::EachAgent(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.surely(&case.shortfalls.nothing)
}

fn reason(case: &Case, agent: AgentId) -> Text {
    let lots = case.cluster.inventory().on(agent);
    match reserved_for_others(case, agent) {
        Some(roles) if lots.iter().all(|lot| !case.terms.reaches(&case.cluster, lot)) => {
            text!["is wholly reserved for ", roles]
        }
        Some(roles) => text!["all that is free is reserved for ", roles],
        None => "is fully allocated".into(),
    }
}

/// The roles for which something idle is reserved that this role cannot have.
pub(super) fn reserved_for_others(case: &Case, agent: AgentId) -> Option<Text> {
    let lots = case.cluster.inventory().on(agent).iter();
    let others = lots.filter(|lot| lot.available(lot.offered) > 0 && !case.terms.reaches(&case.cluster, lot));
    Some(Text::list(others.filter_map(|lot| lot.owner).unique())).filter(|roles| !roles.is_empty())
}
