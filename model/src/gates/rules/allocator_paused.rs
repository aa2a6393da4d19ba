use super::prelude::*;

/// Its metrics show that it has never run.
pub const GATE: Gate = Gate {
    name: "allocator_paused",
    step: Step::Other,
    effect: Effect::Withholds,
    brief: "the allocator is paused",
    tally: "as the allocator is paused",
    agents: |case| case.all_if(case.cluster.policy.pause == Pause::Certain),
    reason: Wording::Blanket(|_| text!["the allocator is paused: ", RULE]),
};

pub const DOUBT: Gate = Gate {
    effect: Effect::Doubts,
    brief: "the allocator may be paused",
    tally: "as the allocator may be paused",
    agents: |case| case.all_if(case.cluster.policy.pause == Pause::Possible),
    reason: Wording::Blanket(|_| text!["the allocator may be paused: ", RULE]),
    ..GATE
};

const RULE: &str = "a new leader that finds quota set makes no offers until most agents are back or a timeout passes";
