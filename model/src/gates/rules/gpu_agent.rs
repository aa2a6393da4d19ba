//! The whole agent is withheld, even with its GPUs all in use, and even the framework's own reservations.

use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "gpu_agent",
    step: Step::Gpu,
    effect: Effect::Bars,
    brief: "has GPUs, and the framework lacks GPU_RESOURCES",
    tally: "for having GPUs",
    agents,
    reason: Wording::EachAgent(reason),
};

fn agents(case: &Case) -> AgentSet {
    if case.cluster.policy.filter_gpu_agents && case.lacks(Capability::Gpu) {
        case.agents_with(GATE.name, |_, agent| case.cluster.amount(agent.total, GPUS) > 0)
    } else {
        case.none()
    }
}

fn reason(case: &Case, agent: AgentId) -> Text {
    let gpus = case.cluster.say(GPUS, case.cluster.amount(case.cluster.agents[agent].total, GPUS));
    text!["has ", gpus, ", and ", case.request.who(), " lacks ", Text::code(Capability::Gpu.name())]
}
