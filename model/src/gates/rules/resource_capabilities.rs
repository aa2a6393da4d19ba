use super::prelude::*;
use itertools::Itertools;

pub const GATE: Gate = Gate {
    name: "resource_capabilities",
    step: Step::Free,
    effect: Effect::Withholds,
    brief: "what is free needs a capability that the framework lacks",
    tally: "as what is free needs a capability",
    agents,
    reason: Wording::EachAgent(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.surely(&case.shortfalls.capabilities)
}

fn reason(case: &Case, agent: AgentId) -> Text {
    let lots = case.cluster.inventory().on(agent).iter().filter(|lot| case.terms.reaches(&case.cluster, lot));
    let needed = lots
        .filter(|lot| lot.available(lot.offered) > 0)
        .filter_map(|lot| case.request.capabilities.lacking_for(lot.traits));
    let needed = Text::list(needed.unique().map(|capability| Text::code(capability.name())));
    let parts = case.parts(agent);
    text![
        "the free ",
        case.cluster.say_all(&(&parts.reach - &parts.usable())),
        " needs ",
        needed,
        ", which ",
        case.request.who(),
        " lacks"
    ]
}
