//! What an offer must hold for a framework to start a task on it, going by the tasks that it has started.

use super::{AgentId, CPUS, Cluster, MEM, Milli, NameId, Runner, Workload};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// Nearly every task needs both of these.
pub const ESSENTIALS: [NameId; 2] = [CPUS, MEM];

/// Its amounts are those of [`ESSENTIALS`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Appetite {
    /// Of any task, with what its executor holds for it. `None` if no task is known.
    least: Option<[Milli; 2]>,
    /// Where a task does without one, as its executor has that. In order.
    beside_executors: Vec<(AgentId, [Milli; 2])>,
}

impl Appetite {
    pub const UNKNOWN: Self = Self { least: None, beside_executors: Vec::new() };

    /// Without a task to go by, any amount of each will do.
    pub fn least(&self) -> [Milli; 2] {
        self.least.unwrap_or([1, 1])
    }

    pub fn least_on(&self, agent: AgentId) -> [Milli; 2] {
        let place = self.beside_executors.binary_search_by_key(&agent, |&(agent, _)| agent);
        place.map_or(self.least(), |place| self.beside_executors[place].1)
    }

    pub fn agents_with_executors(&self) -> impl Iterator<Item = AgentId> {
        self.beside_executors.iter().map(|&(agent, _)| agent)
    }

    fn note(&mut self, [cpus, mem]: [Milli; 2]) {
        self.least = Some(self.least.map_or([cpus, mem], |least| [least[0].min(cpus), least[1].min(mem)]));
    }
}

impl Cluster {
    pub fn learn_appetites(&mut self, workload: &Workload) {
        let mut all: HashMap<_, Appetite> = HashMap::default();
        let mut sizes = HashMap::default();
        let mut size =
            |load| *sizes.entry(load).or_insert_with(|| ESSENTIALS.map(|name| workload.amount(self, load, name)));
        for task in workload.tasks.iter().filter(|task| !workload.loads[task.placement.load].is_empty()) {
            let (own, appetite) = (size(task.placement.load), all.entry(task.placement.framework).or_default());
            match task.runner {
                Runner::Executor(executor) if own.contains(&0) => {
                    let shared = size(workload.executors[executor].placement.load);
                    appetite.note([0, 1].map(|at| if own[at] > 0 { own[at] } else { shared[at] }));
                    appetite.beside_executors.extend(task.placement.agent.map(|agent| (agent, own)));
                }
                // What its executor holds for it is unknown.
                Runner::Unlisted if own.contains(&0) => {}
                _ => appetite.note(own),
            }
        }
        let ended = workload.records.iter().filter(|task| task.is_unlisted && task.started().is_some());
        for task in ended.filter(|task| task.details.executor.is_none() && !task.details.resources.is_empty()) {
            let amount = |name| task.details.resources.iter().find(|(its, _)| its == self.resource_name(name));
            all.entry(task.framework).or_default().note(ESSENTIALS.map(|name| amount(name).map_or(0, |one| one.1)));
        }
        for (framework, mut appetite) in all {
            appetite.beside_executors.sort_unstable();
            appetite.beside_executors.dedup_by_key(|(agent, _)| *agent);
            self.frameworks[framework].appetite = appetite;
        }
    }
}
