//! Tasks that were cut short lately, for after the master has forgotten them.

use crate::cluster::{Cluster, FrameworkId, TaskDetails, TaskRecord, TaskState, TaskStatus, Timestamp, Workload};
use crate::order::Ordered;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

const KEPT_MS: i64 = 3_600_000;
const MOST_WATCHED: usize = 5000;
/// These go into each moment of a history.
const MOST_FORGOTTEN: usize = 300;
const MOST_OF_A_NAME: usize = 20;

#[derive(Default, Serialize, Deserialize)]
pub struct TaskMemory {
    /// Those that the last read still had.
    #[serde(skip)]
    watched: Vec<Ended>,
    forgotten: Vec<Ended>,
}

/// It has neither message nor labels, which a history must be able to leave out.
#[derive(Serialize, Deserialize)]
struct Ended {
    framework_id: String,
    framework_name: String,
    id: String,
    name: String,
    state: TaskState,
    time: Timestamp,
    agent_id: String,
    role: Option<String>,
    statuses: Vec<TaskStatus>,
}

impl TaskMemory {
    /// Gives those that the master no longer lists. Finished ones count too, or a job would seem to fail always.
    pub(crate) fn recall(&mut self, cluster: &Cluster, workload: &Workload, now: Timestamp) -> Vec<TaskRecord> {
        let is_recent = |time: Timestamp| now.saturating_sub(time) <= KEPT_MS;
        let ended =
            || workload.records.iter().filter_map(|task| Some((task, task.ended().filter(|&time| is_recent(time))?)));
        let listed: HashSet<_> =
            ended().map(|(task, time)| (&*cluster.frameworks[task.framework].id, &*task.id, time)).collect();
        let known = self.watched.drain(..).chain(self.forgotten.drain(..));
        let gone =
            known.filter(|one| is_recent(one.time) && !listed.contains(&(&*one.framework_id, &*one.id, one.time)));
        let mut seen: HashMap<(String, String), usize> = HashMap::default();
        let has_room = |one: &Ended| {
            *seen.entry((one.framework_name.clone(), one.name.clone())).and_modify(|number| *number += 1).or_insert(1)
                <= MOST_OF_A_NAME
        };
        self.forgotten = gone.ordered_by_key(|one| Reverse(one.time)).filter(has_room).take(MOST_FORGOTTEN).collect();

        let troubled: HashSet<&str> = ended()
            .filter(|(task, _)| task.state != TaskState::Finished)
            .map(|(task, _)| &*cluster.frameworks[task.framework].name)
            .collect();
        let worth_keeping = ended().filter(|(task, _)| troubled.contains(&*cluster.frameworks[task.framework].name));
        self.watched = worth_keeping
            .k_largest_by_key(MOST_WATCHED, |&(_, time)| time)
            .map(|(task, time)| Ended::of(cluster, task, time))
            .collect();
        if self.forgotten.is_empty() {
            return Vec::new();
        }
        let agents: HashMap<&str, _> = cluster.agents.indices().map(|agent| (cluster.mesos_id(agent), agent)).collect();
        let mut frameworks: HashMap<&str, FrameworkId> = HashMap::default();
        frameworks
            .extend(cluster.frameworks.iter_enumerated().flat_map(|(id, one)| [(&*one.name, id), (&*one.id, id)]));
        let record = |one: &Ended| {
            Some(TaskRecord {
                id: one.id.clone(),
                name: one.name.clone(),
                state: one.state,
                framework: *frameworks.get(&*one.framework_id).or(frameworks.get(&*one.framework_name))?,
                agent: agents.get(&*one.agent_id).copied(),
                is_unlisted: true,
                is_unacknowledged: false,
                details: TaskDetails {
                    agent_id: one.agent_id.clone(),
                    role: one.role.clone(),
                    statuses: one.statuses.clone(),
                    ..TaskDetails::default()
                },
            })
        };
        self.forgotten.iter().filter_map(record).collect()
    }
}

impl Ended {
    fn of(cluster: &Cluster, task: &TaskRecord, time: Timestamp) -> Self {
        let framework = &cluster.frameworks[task.framework];
        Self {
            framework_id: framework.id.clone(),
            framework_name: framework.name.clone(),
            id: task.id.clone(),
            name: task.name.clone(),
            state: task.state,
            time,
            agent_id: task.details.agent_id.clone(),
            role: task.details.role.clone(),
            statuses: task.details.statuses.clone(),
        }
    }
}
