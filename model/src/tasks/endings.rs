//! The tasks that were stopped or went wrong most lately, so that two reports can be compared without their tasks.

use crate::cluster::{AgentId, Cluster, FrameworkId, FrameworkState, TaskRecord, TaskState, Timestamp, Workload};
use crate::naming::Naming;
use crate::order::Ordered;
use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

const MOST_KEPT: usize = 200;

#[derive(Default, Serialize, Deserialize)]
pub struct Endings {
    /// The latest first.
    pub latest: Vec<Ending>,
    /// There are more, none of them later than this.
    pub cut_at: Option<Timestamp>,
    /// For each framework, a sum over the ids of its live tasks that is the same on any machine.
    pub live: IndexVec<FrameworkId, u32>,
    /// When each task ended that ended badly. Only the recorder needs them.
    #[serde(skip)]
    pub failures: Vec<Timestamp>,
}

#[derive(Serialize, Deserialize)]
pub struct Ending {
    pub id: String,
    /// Or job.
    pub service: String,
    pub state: TaskState,
    pub is_drained: bool,
    pub framework: FrameworkId,
    pub agent: Option<AgentId>,
    pub time: Option<Timestamp>,
}

impl Endings {
    pub(crate) fn of(cluster: &Cluster, workload: &Workload) -> Self {
        let is_here = |task: &&TaskRecord| cluster.frameworks[task.framework].state != FrameworkState::Completed;
        let was_cut_short = |task: &&TaskRecord| !task.state.is_live() && task.state != TaskState::Finished;
        let time = |task: &TaskRecord| {
            task.details.statuses.last().filter(|last| !last.state.is_live()).and_then(|last| last.time)
        };
        let mut live = index_vec![0u32; cluster.frameworks.len()];
        for task in &workload.tasks {
            let sum = &mut live[task.placement.framework];
            *sum = sum.wrapping_add(crc32fast::hash(workload.texts[task.id].as_bytes()));
        }
        let ended = workload.records.iter().filter(was_cut_short).filter(is_here);
        let failures = ended.clone().filter(|task| task.has_ended_badly()).filter_map(TaskRecord::ended).collect();
        let mut latest_first = ended.ordered_by_key(|&task| (Reverse(time(task)), &task.id));
        let naming = Naming::new(cluster);
        let ending = |task: &TaskRecord| Ending {
            id: task.id.clone(),
            service: naming.of(task.framework, &task.id, &task.name).service.name(),
            state: task.state,
            is_drained: task.was_drained(),
            framework: task.framework,
            agent: task.agent,
            time: time(task),
        };
        let latest = latest_first.by_ref().take(MOST_KEPT).map(ending).collect();
        Self { latest, cut_at: latest_first.next().map(|task| time(task).unwrap_or(0)), live, failures }
    }
}
