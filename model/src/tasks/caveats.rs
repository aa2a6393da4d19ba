//! Why a list of tasks may lack some.

use crate::cluster::{AgentState, Cluster};
use crate::words::{agree, plural};

/// To be said wherever ended tasks are listed.
pub const KEPT_BY_MESOS: &str = "By default Mesos keeps only the last 1,000 ended tasks of each framework, and a failover loses most of them. A running offerscope keeps the latest of the rest for a day.";

/// A new leader learns of a task only from its agent.
pub fn say_not_back(cluster: &Cluster) -> Option<String> {
    let agents = cluster.agents_in(AgentState::Recovered).count();
    (agents > 0).then(|| {
        let (are, them) = (agree(agents, "is", "are"), agree(agents, "it", "them"));
        format!(
            "{} {are} not back since the failover, so tasks that run on {them} are not listed.",
            plural(agents, "agent")
        )
    })
}
