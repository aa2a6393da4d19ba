use crate::Query;
use crate::commands::command::{Command, Read, Refusal};
use crate::commands::values::{Amounts, Parts};
use model::cluster::{AgentState, Part};
use model::gates::Analysis;
use model::rollups::Capacity;
use model::tasks::tally;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// Count agents, frameworks, tasks and resources
#[derive(clap::Args)]
pub struct Summary {}

/// What the source cannot tell is null.
#[derive(Serialize, JsonSchema)]
pub struct SummaryAnswer {
    pub cluster: Option<String>,
    pub version: Option<String>,
    /// Those that are registered.
    pub agents: Option<usize>,
    /// They are among the agents.
    pub disconnected_agents: Option<usize>,
    pub unreachable_agents: Option<usize>,
    /// Since a failover.
    pub agents_not_back: Option<usize>,
    /// Those that have not been removed.
    pub frameworks: Option<usize>,
    /// Those that have not ended.
    pub tasks: Option<u64>,
    /// With the ended tasks of frameworks that have not been removed.
    tasks_by_state: Option<BTreeMap<String, u64>>,
    total: Option<Amounts>,
    #[serde(flatten)]
    parts: Parts,
    /// The part of `reserved_idle` and `free` that is not offered, as its agent is not active.
    idle_on_inactive_agents: Option<Amounts>,
    /// ACLs hide part of the cluster.
    partial_view: bool,
}

pub fn out_of_use(cluster: &Analysis) -> Capacity {
    Capacity::of(cluster, cluster.agents.indices().filter(|&id| cluster.agents[id].state != AgentState::Active))
}

impl Query for Summary {
    const NAME: &str = "summary";
    type Answer = SummaryAnswer;
}

impl Command for Summary {
    fn answer(&self, read: &dyn Read) -> Result<SummaryAnswer, Refusal> {
        let (cluster, master) = (read.cluster(), &read.cluster().master);
        let (has_agents, counted) = (cluster.knows(Part::Agents), &master.counted);
        let agents_in = |state| has_agents.then(|| cluster.agents_in(state).count());
        let by_state = || {
            tally(cluster, read.workload()).into_iter().map(|(state, number)| (state.mesos_name(), number)).collect()
        };
        let total = has_agents.then(|| cluster.scalar_totals().into_iter().collect());
        let parts = has_agents.then(|| Parts::of(cluster, &Capacity::of(cluster, cluster.agents.indices())));
        Ok(SummaryAnswer {
            cluster: master.cluster_name.clone(),
            version: master.version.clone(),
            agents: has_agents.then(|| cluster.registered_agents()).or(counted.agents),
            disconnected_agents: agents_in(AgentState::Disconnected),
            unreachable_agents: master.unreachable_agents.map(|number| number as usize),
            agents_not_back: agents_in(AgentState::Recovered),
            frameworks: cluster
                .knows(Part::Frameworks)
                .then(|| cluster.live_frameworks().count())
                .or(counted.frameworks),
            tasks: cluster.task_count(),
            tasks_by_state: cluster.knows(Part::Tasks).then(by_state),
            total: total.or_else(|| Some(Amounts::of(cluster, counted.totals.as_ref()?))),
            parts: parts.unwrap_or_default(),
            idle_on_inactive_agents: has_agents
                .then(|| out_of_use(cluster).rows().map(|row| (row.key(cluster), row.split.unoffered())).collect()),
            partial_view: cluster.coverage.partial_view,
        })
    }
}
