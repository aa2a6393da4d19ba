//! To whom the resources of one read are charged.

use crate::cluster::*;
use crate::naming::{Naming, ServiceKey};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// The tasks that no question can tell apart. A history stores it as JSON, so its form is part of that format.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Account {
    pub service: String,
    pub framework: String,
    pub role: Option<String>,
    /// `None` if they are unknown.
    pub labels: Option<TaskLabels>,
    pub is_job: bool,
}

/// What usage is summed by.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UsageKey {
    #[default]
    Service,
    Framework,
    Role,
    Label(String),
}

/// What one read shows to be held.
#[derive(Default)]
pub struct Holdings {
    /// Each with its CPU and memory in Mesos's units, and its number of instances.
    pub(super) accounts: Vec<(Account, [f64; 3])>,
    /// The cluster's CPU, memory and agents.
    pub(super) capacity: [f64; 3],
}

/// An [`Account`] that borrows, since there is one for each task.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Holder<'a> {
    pub service: ServiceKey<'a>,
    role: Option<RoleId>,
    labels: Option<&'a TaskLabels>,
}

/// A task, or an executor by itself.
pub(super) struct Charge<'a> {
    pub holder: Holder<'a>,
    pub placement: &'a Placement,
    /// The id under which its agent measures it.
    pub executor_id: Option<&'a str>,
    /// It is an executor, or a task that has none.
    pub is_instance: bool,
    pub is_pod: bool,
}

/// An executor is charged to whom its first task is.
pub(super) fn charges<'a>(cluster: &'a Cluster, workload: &'a Workload) -> Vec<Charge<'a>> {
    let (naming, texts) = (Naming::new(cluster), &workload.texts);
    let (mut all, mut first_tasks) = (Vec::with_capacity(workload.tasks.len()), HashMap::default());
    for task @ Task { placement, .. } in &workload.tasks {
        let service = naming.of(placement.framework, &texts[task.id], &texts[task.name]).service;
        let holder = Holder {
            service,
            role: placement.role.role(),
            labels: workload.record_of(task).map(|record| &record.details.labels),
        };
        let executor_id = match task.runner {
            Runner::Command => Some(&texts[task.id]),
            Runner::Unlisted => None,
            Runner::Executor(id) => {
                first_tasks.entry(id).or_insert(holder);
                Some(&texts[workload.executors[id].id])
            }
        };
        all.push(Charge {
            holder,
            placement,
            executor_id,
            is_instance: !matches!(task.runner, Runner::Executor(_)),
            is_pod: false,
        });
    }
    for (id, executor @ Executor { placement, .. }) in workload.executors.iter_enumerated() {
        let idle = || Holder {
            service: naming.bare(placement.framework, &texts[executor.name]),
            role: placement.role.role(),
            labels: None,
        };
        let holder = first_tasks.get(&id).copied().unwrap_or_else(idle);
        all.push(Charge {
            holder,
            placement,
            executor_id: Some(&texts[executor.id]),
            is_instance: true,
            is_pod: executor.is_pod,
        });
    }
    all
}

impl Charge<'_> {
    pub fn size(&self, cluster: &Cluster, workload: &Workload) -> [f64; 2] {
        [CPUS, MEM].map(|name| to_units(workload.amount(cluster, self.placement.load, name)))
    }
}

impl Holder<'_> {
    pub fn account(self, cluster: &Cluster) -> Account {
        Account {
            service: self.service.name(),
            framework: cluster.frameworks[self.service.owner].name.clone(),
            role: self.role.map(|role| cluster.roles[role].name.clone()),
            labels: self.labels.map(Arc::clone),
            is_job: self.service.is_job(),
        }
    }
}

impl Holdings {
    /// `None` if the read does not show the tasks.
    pub fn of(cluster: &Cluster, workload: &Workload) -> Option<Self> {
        if !cluster.knows(Part::Tasks) {
            return None;
        }
        let mut held: HashMap<Holder, [f64; 3]> = HashMap::default();
        for charge in charges(cluster, workload) {
            let ([cpus, mem], sum) = (charge.size(cluster, workload), held.entry(charge.holder).or_default());
            *sum = [sum[0] + cpus, sum[1] + mem, sum[2] + f64::from(charge.is_instance)];
        }
        let total = |name| cluster.agents.iter().map(|agent| to_units(cluster.firm_amount(agent.total, name))).sum();
        Some(Self {
            accounts: held.into_iter().map(|(holder, sum)| (holder.account(cluster), sum)).collect(),
            capacity: [total(CPUS), total(MEM), cluster.registered_agents() as f64],
        })
    }

    pub fn accounts(&self) -> impl Iterator<Item = &Account> {
        self.accounts.iter().map(|(account, _)| account)
    }

    /// For a read from a history that may have left the labels out. If no task has any, they are unknown.
    pub fn doubting_labels(mut self) -> Self {
        if self.accounts().all(|account| account.labels.as_ref().is_none_or(|labels| labels.is_empty())) {
            self.accounts.iter_mut().for_each(|(account, _)| account.labels = None);
        }
        self
    }
}

impl UsageKey {
    pub fn noun(&self) -> &str {
        match self {
            Self::Service => "service",
            Self::Framework => "framework",
            Self::Role => "role",
            Self::Label(key) => key,
        }
    }
}

impl FromStr for UsageKey {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let (sort, key) = typed.split_once(':').unwrap_or((typed, ""));
        match (&*sort.trim().to_lowercase(), key.trim()) {
            ("service", "") => Ok(Self::Service),
            ("framework", "") => Ok(Self::Framework),
            ("role", "") => Ok(Self::Role),
            ("label", key) if !key.is_empty() => Ok(Self::Label(key.to_owned())),
            _ => Err("give service, framework, role or label:KEY, as in label:team"),
        }
    }
}

impl fmt::Display for UsageKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", if matches!(self, Self::Label(_)) { "label:" } else { "" }, self.noun())
    }
}
