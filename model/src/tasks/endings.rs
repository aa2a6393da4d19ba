//! The tasks that were stopped or went wrong most lately, so that two reports can be compared without their tasks.

use crate::cluster::{AgentId, Cluster, FrameworkId, FrameworkState, TaskRecord, TaskState, Timestamp, Workload};
use crate::naming::Naming;
use index_vec::{IndexVec, index_vec};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

const MOST_KEPT: usize = 200;

#[derive(Clone, Default, Serialize, Deserialize)]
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

#[derive(Clone, Serialize, Deserialize)]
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
    /// Mesos leaves the tasks of removed frameworks out of its protobuf, so their failures count only in a cluster that `is_watched`.
    pub(crate) fn of(cluster: &Cluster, workload: &Workload, is_watched: bool) -> Self {
        let is_here = |task: &&TaskRecord| {
            cluster.frameworks[task.framework].state != FrameworkState::Completed || (is_watched && task.has_failed())
        };
        let was_cut_short = |task: &&TaskRecord| !task.state.is_live() && task.state != TaskState::Finished;
        let time = |task: &TaskRecord| {
            task.details.statuses.last().filter(|last| !last.state.is_live()).and_then(|last| last.time)
        };
        let mut live = index_vec![0u32; cluster.frameworks.len()];
        for task in &workload.tasks {
            let sum = &mut live[task.placement.framework];
            *sum = sum.wrapping_add(crc32fast::hash(workload.texts[task.id].as_bytes()));
        }
        let ended = workload.records.iter().chain(&workload.forgotten).filter(was_cut_short).filter(is_here);
        let failures = ended.clone().filter(|task| task.has_ended_badly()).filter_map(|task| task.ended()).collect();
        let mut latest_first = ended
            .map(|task| (Reverse(time(task)), task))
            .k_smallest_relaxed_by(MOST_KEPT + 1, |(a, one), (b, other)| a.cmp(b).then_with(|| one.id.cmp(&other.id)))
            .map(|(_, task)| task);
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
