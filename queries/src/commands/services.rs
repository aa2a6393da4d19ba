use crate::Query;
use crate::commands::command::{Command, Read, Refusal, require};
use crate::commands::values::Amounts;
use model::cluster::Part;
use model::cluster::{AppFailure, Cluster, DeployAction};
use model::services::Rollout;
use model::services::{Service, ServiceFilter, ServiceList, list_services};
use model::words::rfc3339;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// List services and jobs, with their instances and restarts
#[derive(clap::Args)]
pub struct Services {
    /// Only this framework's
    #[arg(long, value_name = "NAME|ID")]
    framework: Option<String>,
    /// Only those whose tasks have this label. It can be given several times
    #[arg(long, value_name = "KEY=VALUE", value_parser = label)]
    label: Vec<(String, String)>,
}

fn label(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("give a key and a value, as in team=shop")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

#[derive(Serialize, JsonSchema)]
pub struct ServicesAnswer {
    services: Vec<ServiceLine>,
}

/// What is unknown is null.
#[derive(Serialize, JsonSchema)]
struct ServiceLine {
    /// Marathon's path, where the tasks' ids show one.
    name: String,
    framework: String,
    /// Service or job.
    kind: &'static str,
    /// Instances. A pod is one.
    running: Option<usize>,
    /// Only the scheduler knows this, and the version and the deployment.
    wanted: Option<usize>,
    healthy: Option<usize>,
    /// Those of the last hour that the master still lists.
    restarts: Option<usize>,
    version: Option<String>,
    /// It is null when none is in progress.
    deployment: Option<Deployment>,
    /// Instances in the scheduler's queue.
    waiting: Option<usize>,
    /// What is left of it, if the service is in backoff.
    backoff_seconds: Option<i64>,
    /// As the scheduler has it, however long ago.
    last_failure: Option<LastFailure>,
    agents: Option<Vec<String>>,
    labels: Option<BTreeMap<String, String>>,
    allocated: Option<Amounts>,
}

#[derive(Serialize, JsonSchema)]
struct Deployment {
    since: Option<String>,
    /// Start, scaling, restart or removal. It is null while the deployment is busy with other apps.
    action: Option<&'static str>,
    step: usize,
    steps: usize,
    /// Instances of the new configuration that run, and pass any health check.
    replaced: Option<usize>,
    /// Instances that have failed since it began.
    failed: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct LastFailure {
    task: String,
    state: String,
    time: Option<String>,
    message: Option<String>,
}

impl Services {
    pub fn find(&self, read: &dyn Read) -> Result<ServiceList, Refusal> {
        require(read.cluster(), if read.cluster().knows_services() { &[] } else { &[Part::Tasks] })?;
        let (framework, labels) = (self.framework.clone(), self.label.clone());
        let filter = ServiceFilter { framework, labels, now: read.time(), ..ServiceFilter::default() };
        Ok(list_services(read.cluster(), read.workload(), &filter)?)
    }
}

impl ServicesAnswer {
    pub fn of(cluster: &Cluster, list: ServiceList) -> Self {
        Self { services: list.services.into_iter().map(|service| line(service, cluster.knows(Part::Tasks))).collect() }
    }
}

fn line(service: Service, knows_tasks: bool) -> ServiceLine {
    let scheduled = service.scheduled.as_ref();
    let deployment = |one: &Rollout| Deployment {
        since: one.since.and_then(rfc3339),
        action: one.action.map(DeployAction::noun),
        step: one.step,
        steps: one.steps,
        replaced: one.replaced,
        failed: one.failed,
    };
    let failure = |one: &AppFailure| LastFailure {
        task: one.task.clone(),
        state: one.state.mesos_name(),
        time: one.time.and_then(rfc3339),
        message: one.message.clone(),
    };
    ServiceLine {
        running: service.running_if_known(),
        wanted: service.wanted(),
        healthy: service.healthy,
        restarts: knows_tasks.then_some(service.restarts),
        version: scheduled.and_then(|one| one.version.clone()),
        deployment: scheduled.and_then(|one| one.deployment.as_ref()).map(deployment),
        waiting: scheduled.and_then(|one| one.waiting),
        backoff_seconds: scheduled.and_then(|one| one.backoff_ms).map(|ms| ms / 1000),
        last_failure: scheduled.and_then(|one| one.last_failure.as_ref()).map(failure),
        name: service.name,
        framework: service.framework.name,
        kind: service.kind.name(),
        agents: knows_tasks.then_some(service.agents),
        labels: service.labels,
        allocated: knows_tasks.then(|| service.allocated.into_iter().collect()),
    }
}

impl Query for Services {
    const NAME: &str = "services";
    type Answer = ServicesAnswer;
}

impl Command for Services {
    fn answer(&self, read: &dyn Read) -> Result<ServicesAnswer, Refusal> {
        Ok(ServicesAnswer::of(read.cluster(), self.find(read)?))
    }
}
