//! An agent without a fault domain is local. Zones play no part.

use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "remote_region",
    step: Step::Region,
    effect: Effect::Bars,
    brief: "in a remote region, and the framework is not REGION_AWARE",
    tally: "for being in another region",
    agents,
    reason: Wording::EachAgent(reason),
};

fn agents(case: &Case) -> AgentSet {
    if case.lacks(Capability::RegionAware) {
        case.agents_with(GATE.name, |id, _| case.cluster.is_remote(id))
    } else {
        case.none()
    }
}

fn reason(case: &Case, agent: AgentId) -> Text {
    let cluster = &case.cluster;
    let region = cluster.agents[agent].region.map_or("", |region| &cluster.texts[region]);
    let home = cluster.master.region.as_deref().unwrap_or_default();
    let lacking = text![case.request.who(), " is not ", Text::code(Capability::RegionAware.name())];
    text!["is in region ", Text::code(region), ", the master in ", Text::code(home), ", and ", lacking]
}
