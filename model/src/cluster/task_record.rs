//! What is known of one task beyond where it runs.

use super::members::Interval;
use super::{AgentId, FrameworkId, Milli, Timestamp};
use serde::{Deserialize, Serialize};
use std::ops::Deref;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum TaskState {
    Running,
    Staging,
    Starting,
    Killing,
    Unreachable,
    Finished,
    Failed,
    Error,
    Killed,
    Lost,
    Dropped,
    Gone,
    GoneByOperator,
    #[default]
    Unknown,
}

impl TaskState {
    const NAMES: [(Self, &str); 14] = [
        (Self::Running, "running"),
        (Self::Staging, "staging"),
        (Self::Starting, "starting"),
        (Self::Killing, "killing"),
        (Self::Unreachable, "unreachable"),
        (Self::Finished, "finished"),
        (Self::Failed, "failed"),
        (Self::Error, "error"),
        (Self::Killed, "killed"),
        (Self::Lost, "lost"),
        (Self::Dropped, "dropped"),
        (Self::Gone, "gone"),
        (Self::GoneByOperator, "gone_by_operator"),
        (Self::Unknown, "unknown"),
    ];

    pub fn all() -> [Self; 14] {
        Self::NAMES.map(|(state, _)| state)
    }

    /// In either case, with or without Mesos's `TASK_`.
    pub fn named(name: &str) -> Option<Self> {
        let prefix = name.get(..5).filter(|prefix| prefix.eq_ignore_ascii_case("TASK_"));
        let name = &name[prefix.map_or(0, str::len)..];
        Self::NAMES.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|(state, _)| state)
    }

    /// `gone_by_operator`.
    pub fn id(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// `TASK_GONE_BY_OPERATOR`.
    pub fn mesos_name(self) -> String {
        format!("TASK_{}", self.id().to_uppercase())
    }

    pub fn label(self) -> String {
        self.id().replace('_', " ")
    }

    /// Follows a task's name: "failed", "was killed", "is running".
    pub fn as_verb(self, tasks: usize) -> String {
        let (is, was) = if tasks == 1 { ("is", "was") } else { ("are", "were") };
        match self {
            Self::Finished | Self::Failed => self.label(),
            Self::Error => "had an error".to_owned(),
            Self::Killing => format!("{is} being killed"),
            Self::Killed | Self::Lost | Self::Dropped => format!("{was} {}", self.label()),
            Self::GoneByOperator => format!("{was} marked gone"),
            Self::Unknown => format!("{is} in an unknown state"),
            _ => format!("{is} {}", self.label()),
        }
    }

    pub fn is_terminal(self) -> bool {
        (Self::Finished..=Self::GoneByOperator).contains(&self)
    }

    /// Through a fault of the task's own. A kill for failed health checks is one.
    fn is_failure(self, healthy: Option<bool>) -> bool {
        matches!(self, Self::Failed | Self::Error) || (self == Self::Killed && healthy == Some(false))
    }

    pub fn is_bad_end(self, healthy: Option<bool>) -> bool {
        self.is_failure(healthy) || matches!(self, Self::Lost | Self::Dropped | Self::Gone | Self::GoneByOperator)
    }

    /// It holds resources.
    pub fn is_live(self) -> bool {
        !self.is_terminal() && self != Self::Unreachable
    }
}

/// A task's facts, with its place in one cluster.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct TaskRecord {
    pub facts: Arc<TaskFacts>,
    pub state: TaskState,
    pub framework: FrameworkId,
    /// `None` if its agent is not listed, as when that is unreachable.
    pub agent: Option<AgentId>,
    /// The workload does not list it, as it holds nothing or the master has yet to authorize it.
    pub is_unlisted: bool,
    /// It has ended, and the master keeps it as active until its scheduler acknowledges that.
    pub is_unacknowledged: bool,
}

/// They hold no index, so snapshots share them until the task changes. A history stores those of forgotten tasks as
/// JSON, so their form is part of that format.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct TaskFacts {
    pub id: String,
    pub name: String,
    pub details: TaskDetails,
}

pub type TaskLabels = Arc<[(String, Option<String>)]>;

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct TaskDetails {
    pub agent_id: String,
    pub role: Option<String>,
    /// `None` for a command task, whose executor has the task's own id.
    pub executor: Option<String>,
    /// It is one of a group, each of which has a sandbox within its executor's.
    pub is_in_pod: bool,
    pub statuses: Vec<TaskStatus>,
    /// Of its last status, if it ended badly. It is redacted, and cut short.
    pub message: Option<String>,
    pub resources: Arc<[(String, Milli)]>,
    /// `None` for no limit at all.
    pub limits: Vec<(String, Option<Milli>)>,
    pub ports: Vec<Interval>,
    /// Its container's own, as its latest status that has any tells them.
    pub addresses: Vec<String>,
    pub container: Option<String>,
    /// Redacted.
    pub labels: TaskLabels,
}

impl TaskDetails {
    /// For a file that is handed on. Only the team's label stays.
    pub fn forget_free_text(&mut self, team_key: &str) {
        self.message = None;
        self.labels = self.labels.iter().filter(|(key, _)| key.eq_ignore_ascii_case(team_key)).cloned().collect();
    }
}

/// Of several in a row with the same state, Mesos keeps only the last.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct TaskStatus {
    pub state: TaskState,
    pub time: Option<Timestamp>,
    pub healthy: Option<bool>,
    /// Such as `REASON_CONTAINER_LIMITATION_MEMORY`.
    pub reason: Option<String>,
}

impl Deref for TaskRecord {
    type Target = TaskFacts;

    fn deref(&self) -> &TaskFacts {
        &self.facts
    }
}

impl TaskFacts {
    /// The time of its first status, unless that is already its end.
    pub fn started(&self) -> Option<Timestamp> {
        self.details.statuses.first().filter(|status| status.state.is_live())?.time
    }

    pub fn ended(&self) -> Option<Timestamp> {
        self.details.statuses.last().filter(|status| status.state.is_terminal())?.time
    }

    /// The status that ends a task seldom repeats how healthy it was.
    pub fn healthy(&self) -> Option<bool> {
        match &self.details.statuses[..] {
            [.., before, last] if last.state == TaskState::Killed => {
                last.healthy.or(before.healthy.filter(|&healthy| !healthy))
            }
            all => all.last()?.healthy,
        }
    }
}

impl TaskRecord {
    pub fn reason(&self) -> Option<&str> {
        self.details.statuses.last().filter(|_| !self.is_ahead_of_statuses())?.reason.as_deref()
    }

    /// An agent sends the next status only once the last is acknowledged, but tells the master of the end at once.
    pub fn is_ahead_of_statuses(&self) -> bool {
        self.state.is_terminal() && self.details.statuses.last().is_some_and(|last| !last.state.is_terminal())
    }

    /// v0 gives no reason, so this goes by when the framework was `removed`.
    pub fn was_killed_by_removal(&self, removed: Option<Timestamp>) -> bool {
        const SLACK_MS: u64 = 1000;
        let is_then = || removed.zip(self.ended()).is_some_and(|(removed, end)| removed.abs_diff(end) <= SLACK_MS);
        self.state == TaskState::Killed && (is_then() || self.reason() == Some("REASON_FRAMEWORK_REMOVED"))
    }

    pub fn has_failed(&self) -> bool {
        self.state.is_failure(self.healthy())
    }

    pub fn has_ended_badly(&self) -> bool {
        self.state.is_bad_end(self.healthy())
    }

    /// Status 137 is SIGKILL, which under Docker is mostly the kernel's doing.
    pub fn probably_ran_out_of_memory(&self) -> bool {
        self.state == TaskState::Failed
            && self
                .details
                .message
                .as_deref()
                .is_some_and(|message| message.contains("Container exited with status 137"))
    }

    /// v0 gives no reason, and Docker's containerizer only a message.
    pub fn ran_out_of_memory(&self) -> bool {
        let says_so = |message: &String| {
            let mut words = message.split(|letter: char| !letter.is_ascii_alphanumeric());
            message.contains("Memory limit exceeded") || words.any(|word| ["OOM", "OOMKilled"].contains(&word))
        };
        self.reason() == Some("REASON_CONTAINER_LIMITATION_MEMORY")
            || self.details.message.as_ref().is_some_and(says_so)
    }

    pub fn was_drained(&self) -> bool {
        self.state == TaskState::Killed && self.reason() == Some("REASON_AGENT_DRAINING")
    }
}
