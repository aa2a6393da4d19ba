use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "whitelist",
    step: Step::Other,
    effect: Effect::Doubts,
    brief: "a whitelist is set",
    tally: "as a whitelist is set",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.all_if(case.cluster.policy.has_whitelist)
}

fn reason(_: &Case) -> Text {
    text!["the master has a ", Text::code("--whitelist"), ", and no endpoint shows which hosts are on it"]
}
