//! What a tab asks about tasks, so that it need not download them all.

use super::listing::{MOST_ROWS, TaskFilter, TaskList, list};
use super::one::{OneTask, TaskKey, find_task};
use super::sandbox::{FileEntry, LogPiece};
use super::search::{TaskHit, search};
use super::usage::{UsagePlace, UsageReport};
use crate::cluster::{Cluster, Workload};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    List(TaskFilter),
    Task(TaskKey),
    Search(String),
    /// This and the rest are put to agents.
    Usage(UsagePlace),
    Files {
        task: TaskKey,
        folder: String,
    },
    /// Without a start, the piece ends at `to`, or else at the end of the file.
    Log {
        task: TaskKey,
        file: String,
        from: Option<u64>,
        to: Option<u64>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    List(TaskList),
    Task(Box<OneTask>),
    Search(Vec<TaskHit>),
    Usage(UsageReport),
    Files(Vec<FileEntry>),
    Log(LogPiece),
    /// Why there is no answer, as a clause.
    Refused(String),
}

/// For the questions that need no agent. A server and a tab that holds a file both answer with this.
pub fn answer(cluster: &Cluster, workload: &Workload, question: &Question) -> Reply {
    let refused = |error: &dyn ToString| Reply::Refused(error.to_string());
    match question {
        Question::List(filter) => {
            list(cluster, workload, filter, MOST_ROWS).map_or_else(|error| refused(&error), Reply::List)
        }
        Question::Task(key) => {
            find_task(cluster, workload, key).map_or_else(|error| refused(&error), |task| Reply::Task(Box::new(task)))
        }
        Question::Search(typed) => Reply::Search(search(cluster, workload, typed)),
        Question::Usage(_) | Question::Files { .. } | Question::Log { .. } => {
            refused(&"a saved source has no agents to ask")
        }
    }
}
