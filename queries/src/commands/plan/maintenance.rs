//! The plans that drain hosts.

use super::services::Service;
use crate::commands::command::Read;
use crate::commands::values::{hostnames, plain};
use model::cluster::Cluster;
use model::pace::at_once;
use model::plan::{self, BatchState, next_step, rolling, shrinking};
use model::services::recovering;
use schemars::JsonSchema;
use serde::Serialize;

/// For rolling maintenance.
#[derive(Serialize, JsonSchema)]
pub struct Roll {
    pub answer: String,
    /// What to do now.
    pub next: String,
    /// Whether every service has back the instances that a drain stopped.
    whole: bool,
    /// Those that are draining or drained are the first.
    pub batches: Vec<Batch>,
    /// The hosts that cannot be drained without harm.
    pub blocked: Vec<Blocked>,
    /// The hosts that were given as done, and are no longer drained.
    done: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub runbook: Option<String>,
}

/// For the hosts that can be switched off.
#[derive(Serialize, JsonSchema)]
pub struct Shrink {
    pub answer: String,
    pub detail: String,
    /// What to do now, once a host has been drained.
    pub next: Option<String>,
    pub remove: Vec<String>,
    keep: Vec<String>,
    /// Hosts that stay, with why.
    pub blocked: Vec<Blocked>,
    /// No plan that moves only tasks whose rules are known keeps fewer hosts than this.
    lower_bound: usize,
    /// About how many more could go if the tasks whose rules are unknown are free to move.
    more_if_free: usize,
    /// Shell commands, which come before the first drain.
    pub deactivate: Vec<String>,
    pub batches: Vec<Batch>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub runbook: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Batch {
    pub agents: Vec<String>,
    /// Waiting, draining or drained.
    pub state: &'static str,
    pub tasks: usize,
    /// The worst first.
    pub services: Vec<Service>,
    /// Shell commands.
    pub drain: Vec<String>,
    pub reactivate: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Blocked {
    pub agent: String,
    pub message: String,
}

impl Roll {
    pub(super) fn of(read: &dyn Read, roll: plan::Roll) -> Self {
        let cluster = read.cluster();
        let plan = at_once(async |pace| rolling(cluster, read.workload(), read.time(), &roll, pace).await);
        let recovering = recovering(cluster, read.workload(), read.time());
        Self {
            answer: plan.headline(),
            next: next_step(cluster, &plan.batches, Some(&recovering), true).plain(cluster),
            whole: recovering.is_empty(),
            batches: batches(cluster, &plan.batches, true),
            blocked: blocked(cluster, &plan.blocked),
            done: hostnames(cluster, &plan.done),
            warnings: plain(cluster, &plan.warnings),
            runbook: plan.runbook,
        }
    }
}

impl Shrink {
    pub(super) fn of(read: &dyn Read, asked: plan::Shrink) -> Self {
        let cluster = read.cluster();
        let plan = at_once(async |pace| shrinking(cluster, read.workload(), read.time(), asked, pace).await);
        let next =
            || next_step(cluster, &plan.batches, Some(&recovering(cluster, read.workload(), read.time())), false);
        Self {
            answer: plan.headline(),
            detail: plan.detail().plain(cluster),
            next: plan
                .batches
                .first()
                .filter(|batch| batch.state != BatchState::Waiting)
                .map(|_| next().plain(cluster)),
            remove: hostnames(cluster, &plan.remove),
            keep: hostnames(cluster, &plan.keep),
            blocked: blocked(cluster, &plan.fixed),
            lower_bound: plan.least_needed,
            more_if_free: plan.more_if_free,
            deactivate: plan.deactivate(cluster),
            batches: batches(cluster, &plan.batches, false),
            warnings: plain(cluster, &plan.warnings),
            runbook: plan.runbook,
        }
    }
}

fn batches(cluster: &Cluster, all: &[plan::Batch], come_back: bool) -> Vec<Batch> {
    let batch = |one: &plan::Batch| Batch {
        agents: hostnames(cluster, &one.agents),
        state: one.state.name(),
        tasks: one.tasks,
        services: Service::all(cluster, &one.services),
        drain: one.drain(cluster),
        reactivate: if come_back { one.reactivate(cluster) } else { Vec::new() },
    };
    all.iter().map(batch).collect()
}

fn blocked(cluster: &Cluster, all: &[plan::Blocked]) -> Vec<Blocked> {
    all.iter()
        .map(|one| Blocked { agent: cluster.hostname(one.agent).to_owned(), message: one.why.plain(cluster) })
        .collect()
}
