//! One task, by what a person types.

use super::naming::Naming;
use super::view::{TaskRow, TaskView, all_tasks};
use crate::cluster::*;
use crate::lookup::{LookupError, find_framework};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const MOST_NAMED: usize = 5;

/// An id is unique only in its framework.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TaskKey {
    pub id: String,
    pub framework: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OneTask {
    pub row: TaskRow,
    pub framework_id: String,
    /// `None` for a running task whose record was not kept.
    pub details: Option<TaskDetails>,
    /// How many ended tasks had the same id before.
    pub earlier_runs: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum TaskLookupError {
    #[error("{0}")]
    Framework(#[from] LookupError),
    #[error("no task has the id or name {0}. Mesos may have forgotten it, as it keeps only the last ended tasks")]
    Unknown(String),
    #[error("the frameworks {frameworks} each have a task {id}. Name the framework too")]
    SharedId { id: String, frameworks: String },
    #[error("{number} tasks are named {name}. Give the id of one, such as {ids}")]
    SharedName { name: String, number: usize, ids: String },
}

/// By id, or else by a name that only one task has. Of several runs under one id, it is the latest.
pub fn find_task(cluster: &Cluster, workload: &Workload, key: &TaskKey) -> Result<OneTask, TaskLookupError> {
    let framework = key.framework.as_deref().map(|name| find_framework(cluster, name)).transpose()?;
    let in_framework = || all_tasks(workload).filter(|task| framework.is_none_or(|id| task.framework == id));
    let mut found = in_framework().filter(|task| task.id == key.id).collect_vec();
    if found.is_empty() {
        found = in_framework().filter(|task| task.name == key.id).collect();
    }
    found.sort_by_key(|task| std::cmp::Reverse((task.state.is_live(), task.last_time())));
    let (ids, frameworks) =
        (found.iter().map(|task| task.id).unique(), found.iter().map(|task| task.framework).unique());
    match found.first() {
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
        Some(&task) => Ok(OneTask {
            row: task.row(cluster, workload, &Naming::new(cluster)),
            framework_id: cluster.frameworks[task.framework].id.clone(),
            details: details(workload, task),
            earlier_runs: found.len() - 1,
        }),
    }
}

fn details(workload: &Workload, task: TaskView) -> Option<TaskDetails> {
    let mut details = task.record?.details.clone();
    if let Some(Runner::Executor(executor)) = task.live.map(|task| task.runner) {
        details.is_in_pod |= workload.executors[executor].is_pod;
    }
    Some(details)
}
