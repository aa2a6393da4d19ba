use super::Timestamp;
use super::{AgentId, Cluster, ExecutorId, FrameworkId, HeldAs, Lists, LoadId, Milli, NameId, Quantities, Resource};
use super::{Sym, TaskRecord, TaskState, Texts, sum_of};
use foldhash::HashMap;
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The tasks and executors of one [`Cluster`]. They are most of its bulk, so they travel apart.
#[derive(Default, Serialize, Deserialize)]
pub struct Workload {
    /// Those that hold resources.
    pub tasks: Vec<Task>,
    pub executors: IndexVec<ExecutorId, Executor>,
    /// Of every task that the master lists. A tab of a server has none, and asks about them.
    pub records: Vec<TaskRecord>,
    /// Ended tasks that earlier reads had, and the master no longer lists.
    pub forgotten: Vec<TaskRecord>,
    pub marathons: Vec<super::Marathon>,
    pub texts: Texts,
    pub loads: Lists<LoadId, Resource>,
}

/// Where a task or an executor runs, for whom, and with what.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Placement {
    pub framework: FrameworkId,
    /// `None` if the source does not list its agent.
    pub agent: Option<AgentId>,
    pub role: HeldAs,
    pub load: LoadId,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub id: Sym,
    pub name: Sym,
    pub state: TaskState,
    /// Its place in [`Workload::records`].
    pub record: Option<u32>,
    pub runner: Runner,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Runner {
    Command,
    Executor(ExecutorId),
    /// It names an executor that the source does not list.
    Unlisted,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Executor {
    pub id: Sym,
    /// Its id where it has no name.
    pub name: Sym,
    /// Mesos's default executor, which runs a group of tasks.
    pub is_pod: bool,
    pub tasks: u32,
    pub placement: Placement,
}

impl Workload {
    pub fn sum(&self, cluster: &Cluster, load: LoadId) -> Quantities {
        sum_of(&cluster.kinds, &self.loads[load])
    }

    pub fn amount(&self, cluster: &Cluster, load: LoadId, name: NameId) -> Milli {
        let named = self.loads[load].iter().filter(|one| cluster.kinds[one.kind].name == name);
        named.fold(0, |sum, one| sum.saturating_add(one.amount))
    }

    pub fn record_of(&self, task: &Task) -> Option<&TaskRecord> {
        self.records.get(task.record? as usize)
    }

    /// Stands for the present in a source that has no clock.
    pub(crate) fn latest_time(&self) -> Option<Timestamp> {
        self.records.iter().flat_map(|task| &task.details.statuses).filter_map(|status| status.time).max()
    }

    /// For a file that is handed on. Only the team's label stays.
    pub fn forget_free_text(&mut self, team_key: &str) {
        for app in self.marathons.iter_mut().flat_map(|marathon| &mut marathon.apps) {
            app.labels.retain(|(key, _)| key.eq_ignore_ascii_case(team_key));
            app.last_failure.iter_mut().for_each(|failure| failure.message = None);
        }
        for record in &mut self.records {
            Arc::make_mut(&mut record.facts).details.forget_free_text(team_key);
        }
    }

    /// What a tab downloads, for its tables and plans.
    pub fn for_tab(&self) -> Self {
        Self {
            tasks: self.tasks.iter().map(|task| Task { record: None, ..*task }).collect(),
            executors: self.executors.clone(),
            marathons: self.marathons.iter().map(super::Marathon::for_plans).collect(),
            texts: self.texts.clone(),
            loads: self.loads.clone(),
            ..Self::default()
        }
    }

    /// Only these tasks, with their executors but without their records.
    pub fn only(&self, is_wanted: impl Fn(&Task) -> bool) -> Self {
        let mut part = Self::default();
        let (mut loads, mut executors) = (HashMap::default(), HashMap::default());
        let mut moved = |placement: Placement, to: &mut Lists<LoadId, Resource>| {
            let load =
                *loads.entry(placement.load).or_insert_with(|| to.push(self.loads[placement.load].iter().copied()));
            Placement { load, ..placement }
        };
        for task in self.tasks.iter().filter(|task| is_wanted(task)) {
            let runner = match task.runner {
                Runner::Executor(id) => Runner::Executor(*executors.entry(id).or_insert_with(|| {
                    let one: &Executor = &self.executors[id];
                    let [id, name] = [one.id, one.name].map(|text| part.texts.push(&self.texts[text]));
                    part.executors.push(Executor { id, name, placement: moved(one.placement, &mut part.loads), ..*one })
                })),
                other => other,
            };
            let [id, name] = [task.id, task.name].map(|text| part.texts.push(&self.texts[text]));
            let placement = moved(task.placement, &mut part.loads);
            part.tasks.push(Task { id, name, state: task.state, record: None, runner, placement });
        }
        part
    }

    pub fn placements(&self) -> impl Iterator<Item = &Placement> {
        self.tasks.iter().map(|task| &task.placement).chain(self.executors.iter().map(|one| &one.placement))
    }
}
