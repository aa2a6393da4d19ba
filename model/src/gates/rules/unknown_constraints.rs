use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "unknown_constraints",
    step: Step::Constraints,
    effect: Effect::Doubts,
    brief: "the constraints cannot be evaluated",
    tally: "as its constraints cannot be evaluated",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.all_if(case.request.constraints.is_none() && case.request.reported.is_none())
}

fn reason(_: &Case) -> Text {
    "the constraints are of a kind that Mesos 1.11 lacks, and the source has no list from the allocator".into()
}
