use super::blocked::Blocked;
use super::claims::Claim;
use super::rises::Rises;
use crate::cluster::*;
use crate::flow::Flow;
use crate::gates::Analysis;
use crate::rollups::Outlook;
use crate::services::{Failures, Roster};
use crate::tasks::Stuck;

/// What a kind may look at.
pub(crate) struct Facts<'a> {
    pub cluster: &'a Analysis,
    pub workload: &'a Workload,
    pub outlooks: &'a [Outlook],
    pub claims: Vec<Claim>,
    pub blocked: Vec<Blocked>,
    pub flow: &'a Flow,
    pub clocks: Clocks,
    /// The master's time, or failing that the latest time that any task tells.
    pub task_clock: Option<Timestamp>,
    pub roster: Roster<'a>,
    pub failures: Failures<'a>,
    pub stuck: Vec<Stuck<'a>>,
    pub rises: Rises,
}

impl<'a> Facts<'a> {
    /// Enough for the kinds that are of tasks alone.
    pub fn of_tasks(
        cluster: &'a Analysis,
        workload: &'a Workload,
        flow: &'a Flow,
        clocks: Clocks,
        roster: Roster<'a>,
    ) -> Self {
        let (claims, blocked, stuck, rises) = Default::default();
        let (task_clock, failures) = (roster.now, Failures::of(cluster, &roster));
        Self {
            cluster,
            workload,
            outlooks: &[],
            claims,
            blocked,
            flow,
            clocks,
            task_clock,
            roster,
            failures,
            stuck,
            rises,
        }
    }

    /// Whether the task or executor is known to be as the workload lists it.
    pub fn is_current(&self, placement: &Placement) -> bool {
        placement.agent.is_none_or(|agent| !self.cluster.agents[agent].has_outdated_tasks)
    }

    pub fn service_of(&self, framework: FrameworkId, id: &str, name: &str) -> String {
        self.roster.naming.of(framework, id, name).service.name()
    }

    pub fn executors_without_tasks(&self) -> impl Iterator<Item = &Executor> {
        self.workload.executors.iter().filter(|executor| executor.tasks == 0 && self.is_current(&executor.placement))
    }
}
