//! One task, by what a person types.

use super::view::forgotten_tasks;
use super::view::{TaskRow, TaskView, all_tasks};
use crate::cluster::*;
use crate::lookup::{LookupError, find_framework};
use crate::naming::Naming;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const MOST_OTHER_RUNS: usize = 100;
const MOST_NAMED: usize = 5;

/// An id is unique only in its framework.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TaskKey {
    pub id: String,
    pub framework: Option<String>,
    /// Chooses one of several runs under the id, by when it ended.
    pub ended: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OneTask {
    pub row: TaskRow,
    pub framework_id: String,
    /// `None` in a tab's own copy of the tasks, which has no records.
    pub details: Option<TaskDetails>,
    /// `None` if its agent or its executor is unknown.
    pub home: Option<Home>,
    /// The other runs under the same id, the latest first.
    pub other_runs: Vec<TaskRow>,
    pub is_latest_run: bool,
}

/// Where a task ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Home {
    pub agent_id: String,
    /// `None` for a command task.
    pub executor: Option<String>,
    pub is_in_pod: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum TaskLookupError {
    #[error("{0}")]
    Framework(#[from] LookupError),
    #[error("no task has the id or name {0}. Mesos may have forgotten it, as it keeps only the last ended tasks")]
    Unknown(String),
    #[error(
        "the master lists no task with the id or name {0}. It may run on an agent that is not back since the failover"
    )]
    NotBack(String),
    #[error("the frameworks {frameworks} each have a task {id}. Name the framework too")]
    SharedId { id: String, frameworks: String },
    #[error("{number} tasks are named {name}. Give the id of one, such as {ids}")]
    SharedName { name: String, number: usize, ids: String },
}

/// By id, or else by a name that only one task has. Of several runs under one id, it is the latest unless the key names another.
pub fn find_task(cluster: &Cluster, workload: &Workload, key: &TaskKey) -> Result<OneTask, TaskLookupError> {
    let framework = key.framework.as_deref().map(|name| find_framework(cluster, name)).transpose()?;
    let in_framework = || {
        all_tasks(workload)
            .chain(forgotten_tasks(workload))
            .filter(|task| framework.is_none_or(|id| task.framework == id))
    };
    let mut found = in_framework().filter(|task| task.id == key.id).collect_vec();
    if found.is_empty() {
        found = in_framework().filter(|task| task.name == key.id).collect();
    }
    found.sort_by_key(|task| std::cmp::Reverse((task.state.is_live(), task.last_time())));
    let (ids, frameworks) =
        (found.iter().map(|task| task.id).unique(), found.iter().map(|task| task.framework).unique());
    match found.first() {
        None if cluster.agents_in(AgentState::Recovered).next().is_some() => {
            Err(TaskLookupError::NotBack(key.id.clone()))
        }
        None => Err(TaskLookupError::Unknown(key.id.clone())),
        Some(_) if ids.clone().count() > 1 => Err(TaskLookupError::SharedName {
            name: key.id.clone(),
            number: found.len(),
            ids: ids.take(MOST_NAMED).join(", "),
        }),
        Some(_) if frameworks.clone().count() > 1 => {
            let frameworks = frameworks.take(MOST_NAMED).map(|id| &cluster.frameworks[id].label).join(", ");
            Err(TaskLookupError::SharedId { id: key.id.clone(), frameworks })
        }
        Some(_) => {
            let is_named =
                |task: &TaskView| key.ended.is_some() && task.record.and_then(|task| task.ended()) == key.ended;
            let place = found.iter().position(is_named).unwrap_or(0);
            let (task, naming) = (found[place], Naming::new(cluster));
            let others = found.iter().enumerate().filter(|&(at, _)| at != place).take(MOST_OTHER_RUNS);
            Ok(OneTask {
                row: task.row(cluster, workload, &naming),
                framework_id: cluster.frameworks[task.framework].id.clone(),
                details: task.record.map(|record| record.details.clone()),
                home: home(cluster, workload, task),
                other_runs: others.map(|(_, other)| other.row(cluster, workload, &naming)).collect(),
                is_latest_run: place == 0,
            })
        }
    }
}

fn home(cluster: &Cluster, workload: &Workload, task: TaskView) -> Option<Home> {
    let on_its_agent =
        |executor, is_in_pod| Some(Home { agent_id: cluster.mesos_id(task.agent?).to_owned(), executor, is_in_pod });
    match (task.live.map(|task| task.runner), task.record.map(|record| &record.details)) {
        (Some(Runner::Command), _) => on_its_agent(None, false),
        (Some(Runner::Executor(id)), _) => {
            let executor = &workload.executors[id];
            let is_nested = task.record.is_some_and(|record| record.details.is_in_pod);
            on_its_agent(Some(workload.texts[executor.id].to_owned()), executor.is_pod || is_nested)
        }
        (_, details) => details.and_then(|details| on_its_agent(details.executor.clone(), details.is_in_pod)),
    }
}
