//! The answer of `diff`, which takes two sources and so is not in the API.

use model::diff::{ChangeKind, diff};
use model::pace::at_once;
use model::snapshot::Snapshot;
use serde::Serialize;

#[derive(Serialize)]
pub struct DiffAnswer {
    pub changes: Vec<ChangeLine>,
    pub not_compared: Vec<&'static str>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct ChangeLine {
    pub topic: &'static str,
    pub change: ChangeKind,
    pub message: String,
}

impl DiffAnswer {
    pub fn of(before: &Snapshot, after: &Snapshot) -> Self {
        let diff = at_once(async |pace| diff(before, after, pace).await);
        let changes = diff.changes.iter().map(|one| ChangeLine {
            topic: one.topic.name(),
            change: one.kind,
            message: one.message.plain(&after.cluster),
        });
        Self {
            changes: changes.collect(),
            not_compared: diff.not_compared.iter().map(|part| part.label()).collect(),
            warnings: diff.warnings,
        }
    }
}
