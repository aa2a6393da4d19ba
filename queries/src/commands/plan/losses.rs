use super::services::Service;
use crate::commands::command::Read;
use model::cluster::Selector;
use model::pace::at_once;
use model::plan::{limits_of_moving_work, resilience};
use schemars::JsonSchema;
use serde::Serialize;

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
    /// It is false where a scheduler's own rules are unknown, or the order of offers decides.
    certain: bool,
    pub message: String,
    /// The worst first.
    services: Vec<Service>,
}

impl Losses {
    pub(super) fn of(read: &dyn Read, by: Selector) -> Self {
        let cluster = read.cluster();
        let result = at_once(async |pace| resilience(cluster, read.workload(), read.time(), by, pace).await);
        let groups = result.groups.iter().map(|one| Group {
            name: one.value.clone(),
            agents: one.agents,
            tasks: one.tasks,
            survived: one.is_survived(),
            certain: one.is_certain(),
            message: one.outlook().plain(cluster),
            services: Service::all(cluster, &one.services),
        });
        Self {
            answer: result.headline(),
            by: result.by.noun().to_owned(),
            groups: groups.collect(),
            untried: result.untried,
            warnings: [limits_of_moving_work(cluster), cluster.coverage.assumptions()].concat(),
        }
    }
}
