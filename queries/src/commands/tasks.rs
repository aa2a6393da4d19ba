use crate::Query;
use crate::commands::command::{Command, Read, Refusal, require};
use crate::commands::values::Amount;
use model::cluster::Part;
use model::search::find_role;
use model::services::{ServiceLookupError, find_service};
use model::tasks::{StateFilter, TaskFilter, TaskList, TaskRow, list};
use model::words::rfc3339;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// List tasks, live or ended, with why they ended
#[derive(clap::Args)]
pub struct Tasks {
    /// Only this framework's
    #[arg(long, value_name = "NAME|ID")]
    framework: Option<String>,
    /// Only those of this role, or of one below it
    #[arg(long)]
    role: Option<String>,
    /// Only those on this agent
    #[arg(long, value_name = "HOSTNAME|ID")]
    agent: Option<String>,
    /// Only those with this name
    #[arg(long)]
    name: Option<String>,
    /// Only those of this service or job
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    /// One of Mesos's states, such as running or failed; or live, pending, ended, ended_badly or all
    #[arg(long, default_value = "live", value_parser = task_state)]
    pub state: StateFilter,
}

fn task_state(text: &str) -> Result<StateFilter, String> {
    let all: Vec<_> = StateFilter::all().into_iter().map(StateFilter::id).collect();
    StateFilter::named(text).ok_or_else(|| format!("give one of {}", all.join(", ")))
}

#[derive(Serialize, JsonSchema)]
pub struct TasksAnswer {
    tasks: Vec<TaskLine>,
}

/// What is unknown is null.
#[derive(Serialize, JsonSchema)]
struct TaskLine {
    id: String,
    name: String,
    state: String,
    framework: String,
    agent: Option<String>,
    /// Of its agent, if the master no longer lists that.
    lost_agent_id: Option<String>,
    role: Option<String>,
    started: Option<String>,
    ended: Option<String>,
    healthy: Option<bool>,
    reason: Option<String>,
    message: Option<String>,
    cpus: Amount,
    mem: Amount,
    /// Or job.
    service: String,
    /// On its host. Only the first thousand are listed.
    ports: Option<Vec<u64>>,
    /// Its container's own.
    addresses: Option<Vec<String>>,
    container: Option<String>,
    labels: Option<BTreeMap<String, String>>,
}

impl Tasks {
    pub fn find(&self, read: &dyn Read) -> Result<TaskList, Refusal> {
        let cluster = read.cluster();
        require(cluster, &[Part::Tasks])?;
        self.role.as_deref().map(|role| find_role(cluster, role)).transpose()?;
        let filter = TaskFilter {
            state: self.state,
            name: self.name.clone(),
            framework: self.framework.clone(),
            role: self.role.clone(),
            agent: self.agent.clone(),
            service: self.service.clone(),
            ..TaskFilter::default()
        };
        let found = list(cluster, read.workload(), &filter, usize::MAX)?;
        if let Some(name) = self.service.as_ref().filter(|_| found.counts[0] == 0)
            && let Err(unknown @ ServiceLookupError::Unknown { .. }) =
                find_service(cluster, read.workload(), name, None, None)
        {
            return Err(Refusal::NoSuchService(unknown.to_string()));
        }
        Ok(found)
    }
}

impl From<Vec<TaskRow>> for TasksAnswer {
    fn from(rows: Vec<TaskRow>) -> Self {
        let line = |task: TaskRow| TaskLine {
            id: task.id,
            name: task.name,
            state: task.state.mesos_name(),
            framework: task.framework.name,
            agent: task.agent.map(|agent| agent.name),
            lost_agent_id: task.lost_agent_id,
            role: task.role,
            started: task.started.and_then(rfc3339),
            ended: task.ended.and_then(rfc3339),
            healthy: task.healthy,
            reason: task.reason,
            message: task.message,
            cpus: Amount(task.cpus),
            mem: Amount(task.mem),
            service: task.service,
            ports: task.network.as_ref().map(|network| network.ports.clone()),
            addresses: task.network.as_ref().map(|network| network.addresses.clone()),
            container: task.network.and_then(|network| network.container),
            labels: task
                .labels
                .map(|all| all.iter().cloned().map(|(key, value)| (key, value.unwrap_or_default())).collect()),
        };
        Self { tasks: rows.into_iter().map(line).collect() }
    }
}

impl Query for Tasks {
    const NAME: &str = "tasks";
    type Answer = TasksAnswer;
}

impl Command for Tasks {
    fn answer(&self, read: &dyn Read) -> Result<TasksAnswer, Refusal> {
        Ok(self.find(read)?.rows.into())
    }
}
