use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "unknown_constraints",
    step: Step::Constraints,
    effect: Effect::Doubts,
    brief: "the constraints are unknown",
    tally: "as its constraints are unknown or cannot be evaluated",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.all_if(case.request.constraints.is_none() && case.request.reported.is_none())
}

fn reason(case: &Case) -> Text {
    if case.request.framework.is_some_and(|id| case.cluster.frameworks[id].state == FrameworkState::Recovered) {
        return "its constraints are unknown until it subscribes to this leader".into();
    }
    if case.request.framework.is_some_and(|id| case.cluster.frameworks[id].has_just_joined) {
        return "it has just joined, and its constraints are unknown until the next read".into();
    }
    "the constraints are of a kind that Mesos 1.11 lacks, and the source has no list from the allocator".into()
}
