//! Live and ended tasks in one shape.

use crate::cluster::*;
use crate::lookup::{agent_key, framework_key};
use crate::naming::Form;
use crate::naming::Naming;
use crate::words::utc;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct TaskView<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub state: TaskState,
    pub framework: FrameworkId,
    pub agent: Option<AgentId>,
    pub live: Option<&'a Task>,
    pub record: Option<&'a TaskRecord>,
}

/// A framework or an agent as a link needs it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Named {
    /// Names it alone.
    pub key: String,
    pub name: String,
}

/// One line of a list. It holds no index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskRow {
    pub id: String,
    pub name: String,
    /// Or job.
    pub service: String,
    pub state: TaskState,
    pub has_ended_badly: bool,
    pub healthy: Option<bool>,
    pub framework: Named,
    pub agent: Option<Named>,
    /// Of its agent, if the master no longer lists that.
    pub lost_agent_id: Option<String>,
    pub role: Option<String>,
    pub started: Option<Timestamp>,
    pub ended: Option<Timestamp>,
    pub reason: Option<String>,
    pub message: Option<String>,
    /// It has ended, and its last status has yet to come.
    pub is_ahead_of_statuses: bool,
    pub has_probably_run_out_of_memory: bool,
    /// It was killed, and its instance launched again.
    pub is_relaunched: bool,
    /// When its framework was removed, if that killed it.
    pub removed: Option<Timestamp>,
    /// `None` in a tab's own copy of the tasks, which has no records.
    pub network: Option<Network>,
    pub labels: Option<TaskLabels>,
    pub cpus: Milli,
    pub mem: Milli,
}

/// Where a task can be reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// On its host. Only the first thousand are listed.
    pub ports: Vec<u64>,
    pub addresses: Vec<String>,
    pub container: Option<String>,
}

const MOST_PORTS: usize = 1000;

/// The paths of the Marathon apps and pods of which the master lists a task, each with its framework.
pub fn apps_with_tasks(cluster: &Cluster, workload: &Workload) -> HashSet<(FrameworkId, String)> {
    let naming = Naming::new(cluster);
    let services = all_tasks(workload).map(|task| naming.of(task.framework, task.id, task.name).service);
    services.filter(|key| matches!(key.form, Form::Marathon(_))).unique().map(|key| (key.owner, key.name())).collect()
}

/// The live ones first.
pub fn all_tasks(workload: &Workload) -> impl Iterator<Item = TaskView<'_>> {
    let live = workload.tasks.iter().map(|task| TaskView {
        id: &workload.texts[task.id],
        name: &workload.texts[task.name],
        state: task.state,
        framework: task.placement.framework,
        agent: task.placement.agent,
        live: Some(task),
        record: workload.record_of(task),
    });
    let others = workload.records.iter().filter(|record| record.is_unlisted).map(TaskView::unlisted);
    live.chain(others)
}

pub(crate) fn forgotten_tasks(workload: &Workload) -> impl Iterator<Item = TaskView<'_>> {
    workload.forgotten.iter().map(TaskView::unlisted)
}

impl TaskRow {
    /// Why it ended, as far as Mesos says.
    pub fn why(&self) -> Option<String> {
        let reason = || self.reason.as_deref().filter(|_| self.has_ended_badly).map(say_reason);
        let untold = "not known yet, as its scheduler has not acknowledged an earlier status";
        let untold = || (self.has_ended_badly && self.is_ahead_of_statuses).then(|| untold.to_owned());
        let guess = if self.has_probably_run_out_of_memory { " (probably out of memory)" } else { "" };
        let relaunch =
            || self.is_relaunched.then(|| "killed and launched again, as after a failed health check".to_owned());
        let removal = || self.removed.map(|time| format!("its framework was removed at {}", utc(time)));
        self.message
            .clone()
            .map(|message| message + guess)
            .or_else(removal)
            .or_else(reason)
            .or_else(untold)
            .or_else(relaunch)
    }
}

/// `REASON_AGENT_REMOVED` as "agent removed".
pub fn say_reason(reason: &str) -> String {
    match reason {
        "REASON_CONTAINER_LIMITATION_MEMORY" => "out of memory".to_owned(),
        _ => reason.trim_start_matches("REASON_").replace('_', " ").to_lowercase(),
    }
}

impl Named {
    pub(crate) fn framework(cluster: &Cluster, id: FrameworkId) -> Self {
        Self { key: framework_key(cluster, id).to_owned(), name: cluster.frameworks[id].name.clone() }
    }

    pub(crate) fn agent(cluster: &Cluster, id: AgentId) -> Self {
        Self { key: agent_key(cluster, id).to_owned(), name: cluster.hostname(id).to_owned() }
    }
}

impl<'a> TaskView<'a> {
    pub fn unlisted(record: &'a TaskRecord) -> Self {
        let &TaskRecord { state, framework, agent, .. } = record;
        Self { id: &record.id, name: &record.name, state, framework, agent, live: None, record: Some(record) }
    }

    pub fn has_ended_badly(self) -> bool {
        self.record.is_some_and(TaskRecord::has_ended_badly)
    }

    pub fn role(self, cluster: &'a Cluster) -> Option<&'a str> {
        let only_role = || match &cluster.frameworks[self.framework].subscriptions[..] {
            [only] => Some(only.role),
            _ => None,
        };
        let stated = self.record.and_then(|record| record.details.role.as_deref());
        stated.or_else(|| {
            Some(&*cluster.roles[self.live.and_then(|task| task.placement.role.role()).or_else(only_role)?].name)
        })
    }

    /// When it last started or ended.
    pub fn last_time(self) -> Option<Timestamp> {
        self.record.and_then(|record| record.ended().or(record.started()))
    }

    pub fn row(self, cluster: &Cluster, workload: &Workload, naming: &Naming) -> TaskRow {
        self.row_of(cluster, workload, naming.of(self.framework, self.id, self.name).service.name())
    }

    pub fn row_of(self, cluster: &Cluster, workload: &Workload, service: String) -> TaskRow {
        let (details, removed) =
            (self.record.map(|record| &record.details), cluster.frameworks[self.framework].removed);
        let amount = |name: NameId| match (self.live, self.record) {
            (Some(task), _) => workload.amount(cluster, task.placement.load, name),
            (None, record) => {
                let mut resources = record.into_iter().flat_map(|record| record.details.resources.iter());
                resources.find(|(its, _)| its == cluster.resource_name(name)).map_or(0, |&(_, amount)| amount)
            }
        };
        TaskRow {
            id: self.id.to_owned(),
            name: self.name.to_owned(),
            state: self.state,
            has_ended_badly: self.has_ended_badly(),
            healthy: self.record.and_then(|task| task.healthy()),
            framework: Named::framework(cluster, self.framework),
            agent: self.agent.map(|agent| Named::agent(cluster, agent)),
            lost_agent_id: self
                .record
                .filter(|_| self.agent.is_none())
                .map(|record| record.details.agent_id.clone())
                .filter(|id| !id.is_empty()),
            is_ahead_of_statuses: self.record.is_some_and(TaskRecord::is_ahead_of_statuses),
            role: self.role(cluster).map(str::to_owned),
            started: self.record.and_then(|task| task.started()),
            ended: self.record.and_then(|task| task.ended()),
            reason: self.record.and_then(TaskRecord::reason).map(str::to_owned),
            message: self.record.and_then(|record| record.details.message.clone()),
            service,
            is_relaunched: false,
            has_probably_run_out_of_memory: self.record.is_some_and(TaskRecord::probably_ran_out_of_memory),
            removed: removed.filter(|_| self.record.is_some_and(|record| record.was_killed_by_removal(removed))),
            network: details.map(|details| Network {
                ports: details.ports.iter().flat_map(|&(first, last)| first..=last).take(MOST_PORTS).collect(),
                addresses: details.addresses.clone(),
                container: details.container.clone(),
            }),
            labels: details.map(|details| details.labels.clone()),
            cpus: amount(CPUS),
            mem: amount(MEM),
        }
    }
}
