use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "agent_capabilities",
    step: Step::Other,
    effect: Effect::Bars,
    brief: "too old for this framework or role",
    tally: "for lacking a capability",
    agents,
    reason: Wording::EachAgent(reason),
};

const HIERARCHICAL: &str = "HIERARCHICAL_ROLE";

fn needed(case: &Case) -> impl Iterator<Item = &'static str> {
    let multi_role = (!case.lacks(Capability::MultiRole)).then(|| Capability::MultiRole.name());
    multi_role.into_iter().chain(case.request.role.name.contains('/').then_some(HIERARCHICAL))
}

fn lacks(case: &Case, agent: AgentId, capability: &str) -> bool {
    case.cluster.capabilities_of(agent).is_some_and(|mut all| all.all(|name| name != capability))
}

fn agents(case: &Case) -> AgentSet {
    needed(case).fold(case.none(), |set, need| set.or(&case.agents_with(need, |agent, _| lacks(case, agent, need))))
}

fn reason(case: &Case, agent: AgentId) -> Text {
    let lacking = needed(case).filter(|need| lacks(case, agent, need)).map(|need| {
        let who = if need == HIERARCHICAL { text!["role ", case.request.role.text()] } else { case.request.who() };
        text!["lacks ", Text::code(need), ", which ", who, " needs"]
    });
    Text::join(lacking, "; ")
}
