//! The decoded tasks of a live cluster, which are kept so that no record and no event is decoded twice.

use super::builder::Builder;
use super::events::Events;
use super::task_events::Finder;
use super::task_list::List;
use super::tasks::{self, Loads};
use crate::body::Body;
use crate::fault::Fault;
use model::cluster::{AgentState, Cluster, TaskState};

#[derive(Default)]
pub struct Tracker {
    pub(super) tasks: List,
    pub(super) executors: List,
    /// The reply that the tasks are from.
    pub(super) source: Option<Body>,
    finder: Option<Finder>,
    applied: usize,
    /// `None` unless the last decoding placed them.
    pub(super) placed: Option<Placed>,
}

/// What holds for the cluster that the tasks were last placed in.
#[derive(Default)]
pub(super) struct Placed {
    pub loads: [Loads; 2],
    /// How many frameworks the master had told of. Any after them are only remembered.
    pub frameworks: usize,
    pub are_tasks_apart: bool,
}

impl Tracker {
    /// For another list of tasks.
    pub(super) fn start_over(&mut self, hides_messages: bool) {
        *self = Self { tasks: std::mem::take(&mut self.tasks).successor(hides_messages), ..Self::default() };
    }

    /// How many events its tasks have been through.
    pub fn applied(&self) -> usize {
        self.applied
    }

    /// Takes those that it has not had. `first` is the number of the first of these events.
    pub(super) fn apply(&mut self, events: &Events, first: usize) -> Result<(), Fault> {
        let Self { tasks, finder, .. } = self;
        let count = events.each_from(self.applied.saturating_sub(first), |event, place| {
            finder.get_or_insert_with(|| Finder::of(tasks)).apply(tasks, event, first + place)
        })?;
        self.applied = first + count;
        self.tasks.finish();
        Ok(())
    }

    pub(super) fn place(&mut self, builder: &mut Builder, mut placed: Placed) {
        let [of_tasks, of_executors] = &mut placed.loads;
        tasks::place(
            builder,
            [(None, (&self.tasks, of_tasks), (&self.executors, of_executors))],
            placed.are_tasks_apart,
        );
        self.placed = Some(placed);
    }

    pub(super) fn has_heard_of_a_loss(&self) -> bool {
        self.tasks.entries.iter().any(|entry| entry.heard.is_some() && entry.state == TaskState::Unreachable)
    }

    /// Whether the master counts otherwise than we do on an agent, and no event from number `first` on explains that.
    /// A task that ends behind an unacknowledged update shows only so, and so does an end that holds up a drain.
    pub fn disagrees_with(&self, cluster: &Cluster, first: usize) -> bool {
        let lately = self.tasks.entries.iter().filter(|entry| entry.heard >= Some(first));
        let in_motion: foldhash::HashSet<&str> = lately.map(|entry| self.tasks.shared(entry.agent)).collect();
        cluster.agents.iter_enumerated().any(|(id, agent)| {
            let is_held_up = agent.state == AgentState::Draining && agent.tasks == Some(0);
            (agent.has_outdated_tasks || is_held_up) && !in_motion.contains(cluster.mesos_id(id))
        })
    }
}
