use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "allocator_paused",
    step: Step::Other,
    effect: Effect::Doubts,
    brief: "the allocator may be paused",
    tally: "as the allocator may be paused",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.all_if(case.cluster.policy.may_be_paused)
}

fn reason(_: &Case) -> Text {
    "the allocator may be paused: with quota set, a new leader makes no offers until most agents are back".into()
}
