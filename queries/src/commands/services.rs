use crate::Query;
use crate::commands::command::{Command, Read, Refusal, require};
use crate::commands::values::Amounts;
use model::cluster::Part;
use model::services::{Service, ServiceFilter, ServiceList, list_services};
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
    running: usize,
    /// Only the scheduler knows this, and the version and the deployment.
    wanted: Option<usize>,
    healthy: Option<usize>,
    /// Those of the last hour that the master still lists.
    restarts: usize,
    version: Option<String>,
    deployment: Option<()>,
    agents: Vec<String>,
    labels: Option<BTreeMap<String, String>>,
    allocated: Amounts,
}

impl Services {
    pub fn find(&self, read: &dyn Read) -> Result<ServiceList, Refusal> {
        require(read.cluster(), &[Part::Tasks])?;
        let (framework, labels) = (self.framework.clone(), self.label.clone());
        let filter = ServiceFilter { framework, labels, now: read.time(), ..ServiceFilter::default() };
        Ok(list_services(read.cluster(), read.detailed_workload(), &filter)?)
    }
}

impl From<ServiceList> for ServicesAnswer {
    fn from(list: ServiceList) -> Self {
        let line = |service: Service| ServiceLine {
            name: service.name,
            framework: service.framework.name,
            kind: service.kind.name(),
            running: service.running,
            wanted: None,
            healthy: service.healthy,
            restarts: service.restarts,
            version: None,
            deployment: None,
            agents: service.agents,
            labels: service.labels,
            allocated: service.allocated.into_iter().collect(),
        };
        Self { services: list.services.into_iter().map(line).collect() }
    }
}

impl Query for Services {
    const NAME: &str = "services";
    type Answer = ServicesAnswer;
}

impl Command for Services {
    fn answer(&self, read: &dyn Read) -> Result<ServicesAnswer, Refusal> {
        Ok(self.find(read)?.into())
    }
}
