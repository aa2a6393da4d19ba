//! Hidden allocations look free, and hidden guarantees are missing from the headroom.

use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "hidden_by_acls",
    step: Step::Other,
    effect: Effect::Doubts,
    brief: "ACLs hide what could withhold it",
    tally: "as ACLs hide part of the cluster",
    agents,
    reason: Wording::EachAgent(reason),
};

fn agents(case: &Case) -> AgentSet {
    let cluster = &case.cluster;
    if !cluster.coverage.partial_view {
        return case.none();
    }
    let hidden_use_counts = !case.room().surplus.is_empty() || !case.room().limit.is_empty();
    let quota_is_hidden = case.request.role.id.is_none_or(|role| !cluster.roles[role].is_listed);
    let everywhere = case.all_if(cluster.coverage.hidden_guarantees || hidden_use_counts || quota_is_hidden);
    everywhere.or(&case.agents_with("partly hidden", |_, agent| agent.partly_hidden))
}

fn reason(case: &Case, agent: AgentId) -> Text {
    if case.cluster.agents[agent].partly_hidden {
        "ACLs hide some of its resources or their use, so what looks free may not be".into()
    } else {
        "ACLs hide roles or allocations whose quota could withhold it".into()
    }
}
