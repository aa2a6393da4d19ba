//! Only masters built with the port-mapping isolator have this flag.

use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "executor_limit",
    step: Step::Other,
    effect: Effect::Withholds,
    brief: "runs as many executors as the master allows",
    tally: "for running too many executors",
    agents,
    reason: Wording::EachAgent(reason),
};

fn agents(case: &Case) -> AgentSet {
    let most = case.cluster.policy.max_executors;
    most.map_or_else(|| case.none(), |most| case.agents_with(GATE.name, |_, agent| agent.executors >= most))
}

fn reason(case: &Case, agent: AgentId) -> Text {
    let executors = crate::words::plural(case.cluster.agents[agent].executors, "executor");
    text!["runs ", executors, ", all that ", Text::code("--max_executors_per_agent"), " allows"]
}
