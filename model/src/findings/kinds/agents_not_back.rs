use super::prelude::*;
use crate::words::{count, duration};

pub const KIND: Kind = Kind {
    name: "agents_not_back",
    tally: "groups of agents are not back since the failover",
    needs: &[Part::Agents],
    needs_full_view: false,
    onset: Onset::Fleeting,
};

pub(super) fn find(&Facts { cluster, clocks, task_clock, .. }: &Facts) -> Vec<Finding> {
    let agents = cluster.agents_in(AgentState::Recovered).collect_vec();
    if agents.is_empty() {
        return Vec::new();
    }
    let elapsed = task_clock.zip(cluster.master.elected).map(|(now, elected)| now - elected).filter(|&ms| ms > 0);
    let at_least = if clocks.master_now.is_some() { "" } else { "at least " };
    let election = elapsed.map(|ms| format!("The leader was elected {at_least}{} ago. ", duration(ms)));
    let them = agree(agents.len(), "it", "them");
    vec![Finding {
        severity: Severity::Warning,
        message: text![
            count(agents.len()),
            " of ",
            plural(cluster.agents.len(), "agent"),
            agree(agents.len(), " is", " are"),
            " not back since the failover: ",
            Text::list(agents.iter().copied())
        ],
        detail: text![
            election.unwrap_or_default(),
            format!("What runs on {them} is unknown, and the master gives {them} up as unreachable after its "),
            Text::code("--agent_reregister_timeout"),
            "."
        ],
        evidence: evidence(&agents, |&agent| text![agent, " has the id ", Text::code(cluster.mesos_id(agent)), "."]),
        remedy: "Check that each agent's process is running, and that it can find and reach the new leader.".into(),
        agents,
        ..Finding::default()
    }]
}
