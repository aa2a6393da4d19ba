//! Where a task's files are on its agent.

use super::one::OneTask;
use crate::cluster::{AgentId, Cluster, Timestamp};
use serde::{Deserialize, Serialize};

/// One task's sandbox. Every path that it gives is within that.
pub struct Sandbox {
    pub agent: AgentId,
    root: String,
    /// The task's id, if the root is its executor's. A task of a pod that never started looks like that, and its
    /// siblings' folders are then under `tasks`.
    among_others: Option<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SandboxError {
    #[error("the master no longer lists this task's agent, so its files cannot be reached")]
    NoAgent,
    #[error("this task's agent runs Mesos {0}, and sandboxes are read from 1.5 on")]
    OldAgent(String),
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
        let details = task.details.as_ref().ok_or(SandboxError::NoAgent)?;
        let agent = cluster
            .agents
            .indices()
            .find(|&id| cluster.mesos_id(id) == details.agent_id)
            .ok_or(SandboxError::NoAgent)?;
        let is_old =
            |version: &&str| ["0.", "1.0.", "1.1.", "1.2.", "1.3.", "1.4."].iter().any(|old| version.starts_with(old));
        if let Some(version) = cluster.agents[agent].version.map(|version| &cluster.texts[version]).filter(is_old) {
            return Err(SandboxError::OldAgent(version.to_owned()));
        }
        let (framework, id) = (&task.framework_id, &task.row.id);
        let executor = details.executor.as_ref().unwrap_or(id);
        if ![framework, executor, id].into_iter().all(|part| is_plain_name(part)) {
            return Err(SandboxError::OddId);
        }
        let own_folder = if details.is_in_pod { format!("/tasks/{id}") } else { String::new() };
        let root = format!("/frameworks/{framework}/executors/{executor}/runs/latest{own_folder}");
        Ok(Self { agent, root, among_others: (!details.is_in_pod && executor != id).then(|| id.clone()) })
    }

    /// The agent's path for one that is relative to the sandbox.
    pub fn path(&self, within: &str) -> Result<String, SandboxError> {
        let parts = || within.split('/').filter(|part| !["", "."].contains(part));
        let task_folder = parts().nth(1).filter(|_| parts().next() == Some("tasks"));
        let is_of_sibling = self.among_others.as_deref().zip(task_folder).is_some_and(|(own, folder)| own != folder);
        if within.starts_with('/') || is_of_sibling || !parts().all(is_plain_name) {
            return Err(SandboxError::Outside(within.to_owned()));
        }
        Ok(parts().fold(self.root.clone(), |path, part| format!("{path}/{part}")))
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

    #[test]
    fn an_executors_sandbox_does_not_open_the_folder_of_another_task() {
        let sandbox = Sandbox { agent: AgentId::new(0), root: "/e".to_owned(), among_others: Some("mine".to_owned()) };
        assert_eq!(sandbox.path("tasks/mine/stdout").as_deref(), Ok("/e/tasks/mine/stdout"));
        assert!(sandbox.path("./tasks//other/stdout").is_err());
    }
}
