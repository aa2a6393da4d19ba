//! Any `excluded_by_*` list that a later Mesos adds.

use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "allocator_list",
    step: Step::Constraints,
    effect: Effect::Bars,
    brief: "on another of the allocator's exclusion lists",
    tally: "by the allocator's other lists",
    agents,
    reason: Wording::EachAgent(reason),
};

fn lists(case: &Case) -> impl Iterator<Item = &(String, Vec<AgentId>)> {
    case.request.reported.iter().flat_map(|reported| &reported.other_lists)
}

fn agents(case: &Case) -> AgentSet {
    let mut set = case.none();
    lists(case).flat_map(|(_, agents)| agents).for_each(|&agent| set.insert(agent));
    set
}

fn reason(case: &Case, agent: AgentId) -> Text {
    let naming_it = lists(case).filter(|(_, agents)| agents.binary_search(&agent).is_ok());
    text!["the allocator lists it under ", Text::list(naming_it.map(|(name, _)| Text::code(name)))]
}
