//! Where a task's files are on its agent.

use super::one::OneTask;
use crate::cluster::{AgentId, Cluster, Timestamp};
use serde::{Deserialize, Serialize};

/// One task's sandbox. Every path that it gives is within that.
pub struct Sandbox {
    pub agent: AgentId,
    pub has_ended: bool,
    /// Set where the link to an executor's latest run will not do: for an earlier run, and for a pod's volumes.
    pub run: Option<ExecutorRun>,
    executor_folder: String,
    own_folder: String,
    /// The task's id, if the root is its executor's. A task of a pod that never started looks like that, and its
    /// siblings' folders are then under `tasks`.
    among_others: Option<String>,
}

/// One run of an executor, whose real folder only its agent knows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ExecutorRun {
    pub framework: String,
    pub executor: String,
    /// `None` for the latest run.
    pub container: Option<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SandboxError {
    #[error("the master no longer lists this task's agent, so its files cannot be reached")]
    NoAgent,
    #[error("this task's agent runs Mesos {0}, and sandboxes are read from 1.5 on")]
    OldAgent(String),
    #[error("the id of this task was used again, and Mesos does not say which sandbox was this run's")]
    EarlierRun,
    #[error("the id of this task, or of its executor or framework, is no name of a folder")]
    OddId,
    #[error("{0} is not a path within the sandbox. Give one such as stdout or logs/app.log")]
    Outside(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileEntry {
    pub name: String,
    pub is_folder: bool,
    pub bytes: u64,
    pub changed: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogPiece {
    /// Where in the file it starts.
    pub from: u64,
    pub bytes: Vec<u8>,
    pub file_size: u64,
}

impl LogPiece {
    pub fn end(&self) -> u64 {
        self.from.saturating_add(self.bytes.len() as u64)
    }
}

impl Sandbox {
    pub fn of(cluster: &Cluster, task: &OneTask) -> Result<Self, SandboxError> {
        let home = task.home.as_ref().ok_or(SandboxError::NoAgent)?;
        let agent =
            cluster.agents.indices().find(|&id| cluster.mesos_id(id) == home.agent_id).ok_or(SandboxError::NoAgent)?;
        let is_old =
            |version: &&str| ["0.", "1.0.", "1.1.", "1.2.", "1.3.", "1.4."].iter().any(|old| version.starts_with(old));
        if let Some(version) = cluster.agents[agent].version.map(|version| &cluster.texts[version]).filter(is_old) {
            return Err(SandboxError::OldAgent(version.to_owned()));
        }
        let (framework, id) = (&task.framework_id, &task.row.id);
        let executor = home.executor.as_ref().unwrap_or(id);
        if ![framework, executor, id].into_iter().all(|part| is_plain_name(part)) {
            return Err(SandboxError::OddId);
        }
        let own_folder = if home.is_in_pod { format!("/tasks/{id}") } else { String::new() };
        let container = match task.details.as_ref().and_then(|details| details.container.clone()) {
            _ if task.is_latest_run => None,
            Some(container) if !home.is_in_pod => Some(container),
            _ => return Err(SandboxError::EarlierRun),
        };
        let needs_real_folder = home.is_in_pod || container.is_some();
        Ok(Self {
            agent,
            has_ended: task.row.state.is_terminal(),
            run: needs_real_folder.then(|| ExecutorRun {
                framework: framework.clone(),
                executor: executor.clone(),
                container,
            }),
            executor_folder: format!("/frameworks/{framework}/executors/{executor}/runs"),
            own_folder,
            among_others: (!home.is_in_pod && executor != id).then(|| id.clone()),
        })
    }

    /// The agent's path for one that is relative to the sandbox. `real` is the folder of the executor's run, as its agent
    /// gives it, and is taken only if it is a run of that executor.
    pub fn path(&self, real: Option<&str>, within: &str) -> Result<String, SandboxError> {
        let parts = || within.split('/').filter(|part| !["", "."].contains(part));
        let task_folder = parts().nth(1).filter(|_| parts().next() == Some("tasks"));
        let is_of_sibling = self.among_others.as_deref().zip(task_folder).is_some_and(|(own, folder)| own != folder);
        if within.starts_with('/') || is_of_sibling || !parts().all(is_plain_name) {
            return Err(SandboxError::Outside(within.to_owned()));
        }
        let is_its_run = |real: &&str| {
            real.rsplit_once('/').is_some_and(|(runs, run)| runs.ends_with(&self.executor_folder) && is_plain_name(run))
        };
        let run = match real.filter(is_its_run) {
            Some(real) => real.to_owned(),
            None if self.run.as_ref().is_some_and(|run| run.container.is_some()) => {
                return Err(SandboxError::EarlierRun);
            }
            None => format!("{}/latest", self.executor_folder),
        };
        Ok(parts().fold(run + &self.own_folder, |path, part| format!("{path}/{part}")))
    }
}

/// It names one entry of a folder, even if the agent should decode it once more.
fn is_plain_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    !["", ".", ".."].contains(&name) && !["/", "\\", "\0", "%2e", "%2f"].iter().any(|mark| lower.contains(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sandbox(container: Option<&str>, among_others: Option<&str>) -> Sandbox {
        let run = container.map(|id| ExecutorRun {
            framework: "f".to_owned(),
            executor: "e".to_owned(),
            container: Some(id.to_owned()),
        });
        let (executor_folder, among_others) = ("/e/runs".to_owned(), among_others.map(str::to_owned));
        Sandbox {
            agent: AgentId::new(0),
            has_ended: false,
            run,
            executor_folder,
            own_folder: String::new(),
            among_others,
        }
    }

    #[test]
    fn an_executors_sandbox_does_not_open_the_folder_of_another_task() {
        let sandbox = sandbox(None, Some("mine"));
        assert_eq!(sandbox.path(None, "tasks/mine/stdout").as_deref(), Ok("/e/runs/latest/tasks/mine/stdout"));
        assert!(sandbox.path(None, "./tasks//other/stdout").is_err());
    }

    #[test]
    fn an_earlier_run_is_read_only_from_a_folder_of_its_own_executor() {
        let sandbox = sandbox(Some("c1"), None);
        assert_eq!(sandbox.path(Some("/work/e/runs/c1"), "stderr").as_deref(), Ok("/work/e/runs/c1/stderr"));
        for real in [None, Some("/work/other/runs/c1"), Some("/work/e/runs/..")] {
            assert_eq!(sandbox.path(real, "stderr"), Err(SandboxError::EarlierRun));
        }
    }
}
