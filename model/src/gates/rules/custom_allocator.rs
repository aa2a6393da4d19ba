use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "custom_allocator",
    step: Step::Other,
    effect: Effect::Doubts,
    brief: "the allocator is not Mesos's own",
    tally: "as the allocator is not Mesos's own",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.all_if(case.cluster.policy.custom_allocator.is_some())
}

fn reason(case: &Case) -> Text {
    let name = case.cluster.policy.custom_allocator.as_deref().unwrap_or_default();
    text!["the master runs the allocator ", Text::code(name), ", whose rules we do not know"]
}
