//! Tasks that stay on their way to running, or from it.

use crate::cluster::*;
use crate::flow::LONGEST_GAP_MS;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Pulling an image, or a graceful stop, seldom takes longer.
const LONG_MS: i64 = 120_000;

pub(crate) struct Stuck<'a> {
    pub task: &'a TaskRecord,
    /// Such as "staging".
    pub condition: &'static str,
    /// `None` where nothing tells.
    pub for_ms: Option<i64>,
}

/// When each task was first seen in its condition. A staging task has no status, and each failed health check
/// replaces the last, so Mesos's own times do not tell.
#[derive(Default, Serialize, Deserialize)]
pub struct StuckLog {
    since: BTreeMap<Key, Timestamp>,
    last_read: Timestamp,
}

/// The framework's id, the task's id and its condition, with spaces between.
type Key = String;

impl StuckLog {
    /// After a long gap, a task may have recovered and relapsed unseen.
    fn begin_read(&mut self, now: Timestamp) -> BTreeMap<Key, Timestamp> {
        let gap = now.saturating_sub(std::mem::replace(&mut self.last_read, now));
        let earlier = std::mem::take(&mut self.since);
        if (0..=LONGEST_GAP_MS).contains(&gap) { earlier } else { BTreeMap::new() }
    }
}

fn condition(task: &TaskRecord) -> Option<&'static str> {
    match task.state {
        TaskState::Staging | TaskState::Starting | TaskState::Killing => Some(task.state.id()),
        TaskState::Running if task.healthy() == Some(false) => Some("unhealthy"),
        _ => None,
    }
}

/// `master_now` is by the master's clock, and the log's time by ours.
pub(crate) fn stuck<'a>(
    cluster: &Cluster,
    workload: &'a Workload,
    master_now: Option<Timestamp>,
    mut log: Option<(&mut StuckLog, Timestamp)>,
) -> Vec<Stuck<'a>> {
    let earlier = log.as_mut().map(|(log, now)| log.begin_read(*now)).unwrap_or_default();
    let mut all = Vec::new();
    for (task, condition) in workload.records.iter().filter_map(|task| Some((task, condition(task)?))) {
        let status = task.details.statuses.last().filter(|status| status.state == task.state);
        let by_status =
            master_now.zip(status.and_then(|status| status.time)).map(|(now, time)| now.saturating_sub(time));
        let by_watch = log.as_mut().map(|(log, now)| {
            let key = format!("{} {} {condition}", cluster.frameworks[task.framework].id, task.id);
            let since = earlier.get(&key).copied().unwrap_or(*now);
            log.since.insert(key, since);
            *now - since
        });
        let for_ms = by_status.max(by_watch);
        if for_ms.is_none_or(|ms| ms >= LONG_MS) {
            all.push(Stuck { task, condition, for_ms });
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_between_reads_starts_the_count_again() {
        for (gap, kept) in [(LONGEST_GAP_MS, 1), (LONGEST_GAP_MS + 1, 0)] {
            let mut log = StuckLog::default();
            log.since.insert("f t staging".to_owned(), 0);
            assert_eq!(log.begin_read(gap).len(), kept);
        }
    }
}
