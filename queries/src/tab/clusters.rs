//! What a server of several clusters tells a tab of them all.

use crate::links;
use crate::routing::Page;
use model::cluster::{CPUS, MEM, Milli, NameId, Part, Workload};
use model::findings::Severity;
use model::search::{Target, search};
use model::snapshot::Snapshot;
use model::tasks::TaskTarget;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ClustersQuery {
    /// For services and hosts, unless it is empty.
    pub search: String,
    /// The cluster that the tab has itself.
    pub except: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ClusterState {
    pub name: String,
    /// The path that its pages are under.
    pub base: String,
    pub contact: Contact,
    /// Of the last good read.
    pub glance: Option<Glance>,
    pub hits: Vec<ClusterHit>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Contact {
    NeedsLogin,
    Reading,
    Live { age_ms: Option<i64> },
    Saved,
    Failing { why: String, age_ms: Option<i64> },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Glance {
    pub version: Option<String>,
    pub agents: Option<usize>,
    pub tasks: Option<u64>,
    /// CPU and memory, each with what is allocated and what there is.
    pub capacity: Vec<(NameId, Milli, Milli)>,
    pub errors: usize,
    pub warnings: usize,
    /// In words, and the address of its page.
    pub worst: Option<(String, String)>,
    /// The kinds of finding that could not be looked for.
    pub unjudged: usize,
    pub is_partial: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ClusterHit {
    pub title: String,
    /// Such as "Agent".
    pub sort: String,
    /// Without the base path.
    pub address: String,
}

impl Glance {
    pub fn of(snapshot @ Snapshot { cluster, report, .. }: &Snapshot) -> Self {
        let count = |severity| report.findings.iter().filter(|one| one.severity == severity).count();
        let first_cause = || report.findings.iter().find(|one| !one.is_symptom && one.severity > Severity::Info);
        let worst = snapshot.stall().or_else(|| snapshot.service_in_trouble()).or_else(first_cause);
        let split = |name| report.capacity.firm.get(&name).map(|split| (name, split.allocated, split.total()));
        Self {
            version: cluster.master.version.clone(),
            agents: cluster.knows(Part::Agents).then(|| cluster.registered_agents()),
            tasks: cluster.task_count(),
            capacity: [CPUS, MEM].into_iter().filter_map(split).collect(),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            worst: worst.map(|one| (one.message.plain(cluster), links::finding(one.key.clone()).address())),
            unjudged: snapshot.unjudged().len(),
            is_partial: cluster.coverage.partial_view,
        }
    }
}

impl ClustersQuery {
    pub fn hits(&self, snapshot: &Snapshot, workload: &Workload) -> Vec<ClusterHit> {
        if self.search.trim().is_empty() {
            return Vec::new();
        }
        let services = model::tasks::search(&snapshot.cluster, workload, &self.search).into_iter().filter_map(|hit| {
            let TaskTarget::Service { name, framework } = hit.target else { return None };
            Some(ClusterHit {
                title: hit.title,
                sort: "Service".to_owned(),
                address: links::service(&name, Some(&framework)).address(),
            })
        });
        let hosts = search(snapshot, &self.search).into_iter().filter_map(|hit| {
            let page = match hit.target {
                Target::Agent(agent) => links::agent(&snapshot.cluster, agent),
                Target::Agents(filter) if hit.sort == "List" => links::filtered(Page::Agents, filter),
                _ => return None,
            };
            Some(ClusterHit { title: hit.title, sort: hit.sort.to_owned(), address: page.address() })
        });
        services.chain(hosts).collect()
    }
}
