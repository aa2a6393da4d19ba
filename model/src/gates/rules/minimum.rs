//! A framework's own minimum for a role replaces the master's, be it higher or lower.

use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "minimum",
    step: Step::Free,
    effect: Effect::Withholds,
    brief: "what is free is under the minimum offer",
    tally: "for having too little free",
    agents,
    reason: Wording::EachAgent(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.surely(&case.shortfalls.minimum)
}

fn reason(case: &Case, agent: AgentId) -> Text {
    let (cluster, minimum) = (&case.cluster, &case.terms.minimum);
    let free = case.parts(agent).reach;
    let named: Quantities = minimum.alternatives.iter().sum();
    let whose =
        if case.request.minimum.is_some() { text![case.request.who(), "'s own"] } else { "the master's".into() };
    let elsewhere = super::nothing_for_role::reserved_for_others(case, agent)
        .map(|roles| text![" (more is reserved for ", roles, ")"]);
    text![
        "has ",
        cluster.say_each(named.iter().map(|(name, _)| (name, free.get(name)))),
        " free",
        elsewhere.unwrap_or_default(),
        ", under ",
        whose,
        " minimum of ",
        cluster.say_minimum(minimum),
    ]
}
