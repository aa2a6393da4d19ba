use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "agent_registered",
    step: Step::Active,
    effect: Effect::Withholds,
    brief: "not back since the failover",
    tally: "as not back since the failover",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.agents_with(GATE.name, |_, agent| agent.state == AgentState::Recovered)
}

fn reason(_: &Case) -> Text {
    "has not registered again since the master failed over".into()
}
