use crate::commands::command::Refusal;
use crate::commands::values::{hostnames, plain};
use model::cluster::{AgentSet, Selector, Workload};
use model::explain::limits_of_moving_work;
use model::gates::Analysis;
use model::pace::at_once;
use model::plan::{resilience, rolling};
use schemars::JsonSchema;
use serde::Serialize;

/// For rolling maintenance.
#[derive(Serialize, JsonSchema)]
pub struct Roll {
    pub answer: String,
    pub batches: Vec<Batch>,
    /// The hosts that cannot be drained without harm.
    pub blocked: Vec<Blocked>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Batch {
    pub agents: Vec<String>,
    pub tasks: usize,
    /// Shell commands.
    pub drain: Vec<String>,
    pub reactivate: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Blocked {
    pub agent: String,
    pub message: String,
}

impl Roll {
    pub(super) fn of(cluster: &Analysis, workload: &Workload, hosts: &AgentSet) -> Self {
        let plan = at_once(async |pace| rolling(cluster, workload, hosts, pace).await);
        let answer = plan.headline();
        let batches = plan.batches.into_iter().map(|one| Batch {
            agents: hostnames(cluster, &one.agents),
            tasks: one.tasks,
            drain: one.drain,
            reactivate: one.reactivate,
        });
        let blocked = plan
            .blocked
            .iter()
            .map(|one| Blocked { agent: cluster.hostname(one.agent).to_owned(), message: one.why.plain(cluster) });
        Self {
            answer,
            batches: batches.collect(),
            blocked: blocked.collect(),
            warnings: plain(cluster, &plan.warnings),
        }
    }
}

/// For the loss of each zone, region or value of an attribute in turn.
#[derive(Serialize, JsonSchema)]
pub struct Losses {
    pub answer: String,
    /// What the groups are by, such as zone.
    pub by: String,
    pub groups: Vec<Group>,
    /// The number of small groups that were not tried.
    untried: usize,
    pub warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Group {
    pub name: String,
    pub agents: usize,
    pub tasks: usize,
    survived: bool,
    /// It is false where a scheduler's own rules are unknown.
    certain: bool,
    pub message: String,
}

impl Losses {
    pub(super) fn of(cluster: &Analysis, workload: &Workload, group: &str) -> Result<Self, Refusal> {
        let names = cluster.attribute_names();
        let is_own =
            |own: &Selector| own.noun().eq_ignore_ascii_case(group.trim_start_matches('@')) && !names.contains(&group);
        let by = [Selector::Zone, Selector::Region].into_iter().find(is_own).unwrap_or_else(|| Selector::parse(group));
        let result = at_once(async |pace| resilience(cluster, workload, by, pace).await);
        if result.groups.is_empty() {
            return Err(Refusal::Invalid(format!(
                "{}. The agents' attributes are: {}",
                result.headline(),
                names.join(", ")
            )));
        }
        let groups = result.groups.iter().map(|one| Group {
            name: one.value.clone(),
            agents: one.agents,
            tasks: one.tasks,
            survived: one.is_survived(),
            certain: one.is_certain(),
            message: one.outlook().plain(cluster),
        });
        Ok(Self {
            answer: result.headline(),
            by: result.by.noun().to_owned(),
            groups: groups.collect(),
            untried: result.untried,
            warnings: [limits_of_moving_work(cluster), cluster.coverage.assumptions()].concat(),
        })
    }
}
