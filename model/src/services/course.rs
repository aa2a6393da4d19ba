//! How many instances of a service ran, over the time that the known tasks cover.

use super::roster::{Run, Runs};
use crate::cluster::{Cluster, TaskState, Timestamp, Workload};
use crate::order::Ordered;
use serde::{Deserialize, Serialize};

/// The default of the master's `--max_completed_tasks_per_framework`.
const KEPT_ENDED: usize = 1000;
const MOST_STEPS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course {
    /// Each time with the number that ran from then on, in order. Nothing is known of the time before the first.
    pub steps: Vec<(Timestamp, usize)>,
    /// When each run ended that counts as a restart, in order.
    pub restarts: Vec<Timestamp>,
    pub to: Timestamp,
}

/// `None` if a running instance has no known start, or none ever ran.
pub(super) fn course(cluster: &Cluster, workload: &Workload, service: &Runs, now: Timestamp) -> Option<Course> {
    let began = |run: &Run| {
        let statuses = &run.task.record?.details.statuses;

        run.started().filter(|_| statuses.iter().any(|status| status.state == TaskState::Running))
    };
    if service.running().any(|run| began(run).is_none()) {
        return None;
    }
    let lives = service.runs.iter().filter_map(|run| {
        let end = if run.ending.is_some() { Some(run.ended()?) } else { None };
        Some((began(run)?, end))
    });
    let changes = lives.flat_map(|(start, end)| [Some((start, 1)), end.map(|end| (end.max(start), -1))]).flatten();
    let (from, mut running, mut steps) = (known_from(cluster, workload, service), 0_isize, Vec::new());
    for (time, change) in changes.ordered_by_key(|&(time, change)| (time, -change)) {
        running += change;
        let time = time.max(from).min(now);
        steps.pop_if(|(last, _)| *last == time);
        steps.push((time, running.unsigned_abs()));
    }
    steps.drain(..steps.len().saturating_sub(MOST_STEPS));
    let restarts = service.runs.iter().filter(|run| run.is_restart()).filter_map(Run::ended).ordered().collect();
    (!steps.is_empty()).then_some(Course { steps, restarts, to: now })
}

/// A failover loses ended tasks, and a framework with many has lost its oldest.
fn known_from(cluster: &Cluster, workload: &Workload, service: &Runs) -> Timestamp {
    let ends =
        workload.records.iter().filter(|task| task.framework == service.key.owner).filter_map(|task| task.ended());
    let oldest_kept = ends.clone().min().filter(|_| ends.count() >= KEPT_ENDED);
    cluster.master.elected.max(oldest_kept).unwrap_or(Timestamp::MIN)
}
