//! A cluster with its cluster-wide results, and the bytes in which both reach a browser.

use crate::cluster::{CPUS, Cluster, DISK, FrameworkId, MEM, NameId, Part, Quantities, Timestamp, Workload};
use crate::findings::{Finding, KINDS, Kind, OFFERS_HELD, findings};
use crate::gates::Analysis;
use crate::rollups::{Reach, RoleTree, Split, Stranded, capacity, outlooks, role_tree, stranded};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// Cheap to clone.
#[derive(Clone)]
pub struct Snapshot {
    pub cluster: Analysis,
    pub report: Arc<Report>,
    /// The time from which "5 min ago" is counted. It is not in the bytes.
    pub read_at: Option<Timestamp>,
}

/// What takes every framework against every agent to work out, and so is worked out once.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub capacity: BTreeMap<NameId, Split>,
    /// `None` where frameworks that we cannot see might use what looks stranded.
    pub stranded: Option<Stranded>,
    /// For each framework role, in the order of the frameworks.
    pub reach: Vec<Reach>,
    pub roles: RoleTree,
    pub findings: Vec<Finding>,
}

impl Snapshot {
    /// `old_offers` are the ids of offers that an earlier read showed too.
    pub fn new(
        cluster: Cluster,
        workload: &Workload,
        read_at: Option<Timestamp>,
        old_offers: &HashSet<String>,
    ) -> Self {
        let analysis = Analysis::new(cluster);
        let outlooks = outlooks(&analysis);
        let capacity = capacity(&analysis, analysis.agents.indices());
        let total: Quantities = capacity.iter().map(|(&name, split)| (name, split.total())).collect();
        let sees_demand = analysis.knows(Part::Agents)
            && analysis.knows(Part::Subscriptions)
            && !analysis.coverage.partial_view
            && !analysis.coverage.has_failed_input;
        let (stranded, findings) = rayon::join(
            || sees_demand.then(|| stranded(&analysis, &outlooks)),
            || findings(&analysis, workload, &outlooks, read_at, old_offers),
        );
        let reach: Vec<Reach> = outlooks.into_iter().map(|outlook| outlook.reach).collect();
        let roles = role_tree(&analysis, &reach, &total);
        analysis.forget();
        Self { cluster: analysis, report: Arc::new(Report { capacity, stranded, reach, roles, findings }), read_at }
    }

    pub fn reach_of(&self, framework: FrameworkId) -> &[Reach] {
        let reach = &self.report.reach;
        &reach[reach.partition_point(|one| one.framework < framework)
            ..reach.partition_point(|one| one.framework <= framework)]
    }

    /// The resources that any agent has. Without agents, the usual ones.
    pub fn resource_names(&self) -> Vec<NameId> {
        let names: Vec<NameId> = self.report.capacity.keys().copied().collect();
        if names.is_empty() { vec![CPUS, MEM, DISK] } else { names }
    }

    /// Some framework asks for agents that are on offer to another.
    pub fn has_contested_offers(&self) -> bool {
        self.report.reach.iter().any(|reach| reach.asking && reach.on_offer > 0)
    }

    /// The kinds of finding that the source shows too little for. One moment cannot show that an offer is held.
    pub fn unjudged(&self, is_live: bool) -> Vec<&'static str> {
        let needs_time = |kind: &Kind| kind.name == OFFERS_HELD.name && !is_live && self.has_contested_offers();
        KINDS
            .iter()
            .filter(|kind| !kind.can_be_judged(&self.cluster) || needs_time(kind))
            .map(|kind| kind.name)
            .collect()
    }

    /// The bytes are private to one build. Equal clusters give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        to_bytes(&(&*self.cluster, &*self.report))
    }

    pub fn from_bytes(bytes: &[u8], read_at: Option<Timestamp>) -> Option<Self> {
        let (cluster, report): (Cluster, Report) = postcard::from_bytes(bytes).ok()?;
        Some(Self { cluster: Analysis::new(cluster), report: Arc::new(report), read_at })
    }
}

impl Workload {
    pub fn to_bytes(&self) -> Vec<u8> {
        to_bytes(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    // Our types have no part that postcard cannot write.
    postcard::to_allocvec(value).unwrap_or_default()
}
