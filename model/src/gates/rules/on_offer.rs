//! An offer has no age in a snapshot and, without `--offer_timeout`, no end.

use super::prelude::*;
use itertools::Itertools;

pub const GATE: Gate = Gate {
    name: "on_offer",
    step: Step::Free,
    effect: Effect::Doubts,
    brief: "on offer to other frameworks",
    tally: "on offer to others",
    agents,
    reason: Wording::EachAgent(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.shortfalls.held.clone()
}

/// The other frameworks whose offers stand in the way.
pub struct Holders {
    pub frameworks: Vec<FrameworkId>,
    /// Otherwise their offers use up the quota.
    hold_the_agent: bool,
}

pub fn holders(case: &Case, agent: AgentId) -> Holders {
    let cluster = &case.cluster;
    let others =
        || cluster.live_frameworks().filter(|&(id, one)| Some(id) != case.request.framework && !one.offers.is_empty());
    let of_agent = others().filter(|(_, one)| !one.offers_on(agent).is_empty()).map(|(id, _)| id).collect_vec();
    if !of_agent.is_empty() {
        return Holders { frameworks: of_agent, hold_the_agent: true };
    }
    let limited = case.request.role.id.filter(|&role| !case.request.quota_of(cluster, role).limit.is_empty());
    let counts = |offer: &Offer| limited.zip(offer.role).is_some_and(|(role, to)| cluster.is_within(to, role));
    let in_role = others().filter(|(_, one)| one.offers.iter().any(counts)).map(|(id, _)| id).collect_vec();
    let frameworks = if in_role.is_empty() { others().map(|(id, _)| id).collect() } else { in_role };
    Holders { frameworks, hold_the_agent: false }
}

fn reason(case: &Case, agent: AgentId) -> Text {
    let Holders { frameworks, hold_the_agent } = holders(case, agent);
    if frameworks.is_empty() {
        "on offer to a framework that the source does not name".into()
    } else if hold_the_agent {
        text!["on offer to ", Text::list(frameworks), ", and offerable once that is declined"]
    } else {
        let holders = Text::list(frameworks);
        text![
            "the room that quota leaves is on offer to ",
            holders,
            ", and this agent is offerable once that is declined"
        ]
    }
}
