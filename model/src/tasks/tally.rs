use super::view::all_tasks;
use crate::cluster::{Cluster, FrameworkState, TaskState, Workload};
use std::collections::BTreeMap;

/// The states that no task is in are left out.
pub type TaskTally = BTreeMap<TaskState, u64>;

/// Without the tasks of removed frameworks, which Mesos leaves out of its protobuf.
pub fn tally(cluster: &Cluster, workload: &Workload) -> TaskTally {
    let mut counts = TaskState::all().map(|state| (state, 0));
    let tasks =
        all_tasks(workload).filter(|task| cluster.frameworks[task.framework].state != FrameworkState::Completed);
    tasks.for_each(|task| counts[task.state as usize].1 += 1);
    counts.into_iter().filter(|&(_, number)| number > 0).collect()
}
