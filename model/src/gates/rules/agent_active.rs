//! Scheduled maintenance is no gate: such an agent is still offered.

use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "agent_active",
    step: Step::Active,
    effect: Effect::Withholds,
    brief: "draining, deactivated or disconnected",
    tally: "as not active",
    agents,
    reason: Wording::EachAgent(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.agents_with(GATE.name, |_, agent| !matches!(agent.state, AgentState::Active | AgentState::Recovered))
}

fn reason(case: &Case, agent: AgentId) -> Text {
    text![match case.cluster.agents[agent].state {
        AgentState::Draining => "is draining",
        AgentState::Drained => "is drained",
        AgentState::Deactivated => "was deactivated by an operator",
        _ => "is disconnected from the master",
    }]
}
