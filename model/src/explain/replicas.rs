//! A framework's running tasks of one name. Mesos knows no services, but such tasks nearly always stand in for each other.

use crate::cluster::{AgentId, FrameworkId, Sym, TaskState, Workload};
use crate::order::Ordered;
use crate::words::{Text, text};
use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A framework, and the name of its tasks in the workload.
pub type Name = (FrameworkId, Sym);

pub struct Replicas<'a> {
    workload: &'a Workload,
    running: HashMap<Name, usize>,
    on_agent: HashMap<AgentId, Vec<Name>>,
}

/// How many tasks of one name run on some agents, of how many in all.
#[derive(Clone, Serialize, Deserialize)]
pub struct Portion {
    pub framework: FrameworkId,
    pub name: String,
    pub there: usize,
    pub running: usize,
}

impl<'a> Replicas<'a> {
    pub fn of(workload: &'a Workload) -> Self {
        let mut replicas = Self { workload, running: HashMap::default(), on_agent: HashMap::default() };
        for task in workload.tasks.iter().filter(|task| task.state == TaskState::Running) {
            let name = (task.placement.framework, task.name);
            *replicas.running.entry(name).or_default() += 1;
            task.placement.agent.into_iter().for_each(|agent| replicas.on_agent.entry(agent).or_default().push(name));
        }
        replicas
    }

    pub fn running(&self, name: Name) -> usize {
        self.running.get(&name).copied().unwrap_or(0)
    }

    /// Once for each task.
    pub fn on(&self, agent: AgentId) -> &[Name] {
        self.on_agent.get(&agent).map_or(&[], Vec::as_slice)
    }

    /// The names that pass a test of how many run on these agents and how many in all, the most tasks first.
    pub fn portions(&self, agents: impl Iterator<Item = AgentId>, test: fn(usize, usize) -> bool) -> Vec<Portion> {
        let counts = agents.flat_map(|agent| self.on(agent)).counts().into_iter();
        let portions = counts.filter(|&(&name, there)| test(there, self.running(name))).map(|(&name, there)| Portion {
            framework: name.0,
            name: self.workload.texts[name.1].to_owned(),
            there,
            running: self.running(name),
        });
        portions.ordered_by_key(|one| (std::cmp::Reverse(one.there), one.name.clone(), one.framework)).collect()
    }
}

impl Portion {
    /// "all 3 tasks of login", or "2 of the 5 tasks of api".
    pub fn say(&self) -> Text {
        let number = match (self.there, self.running) {
            (2, 2) => "both".to_owned(),
            (there, running) if there == running => format!("all {there}"),
            (there, running) => format!("{there} of the {running}"),
        };
        text![number, " tasks of ", Text::code(&self.name)]
    }
}
