use super::host_labels::SharedAffixes;
use super::{CPUS, MEM, Minimum, ONE, Quantities, Timestamp};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Master {
    /// It begins the id of each framework that first registered with this leader.
    pub id: Option<String>,
    pub cluster_name: Option<String>,
    pub version: Option<String>,
    /// Where an operator reaches it.
    pub url: Option<String>,
    pub region: Option<String>,
    pub elected: Option<Timestamp>,
    pub unreachable_agents: Option<u32>,
    /// Such as `.example.com`, if every hostname ends in it.
    pub shared_domain: String,
    pub shared_affixes: SharedAffixes,
    pub counted: Counted,
    /// Since it was elected. `None` without its metrics.
    pub rejections: Option<Rejections>,
    pub flags: Option<ChangedFlags>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ChangedFlags {
    /// Those that differ from their defaults, by name.
    pub changed: Vec<ChangedFlag>,
    /// How many the source has in all.
    pub listed: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ChangedFlag {
    pub name: String,
    /// Redacted.
    pub value: String,
    pub default: Option<String>,
}

impl Master {
    /// False if its version is unknown.
    pub fn is_older_than(&self, version: (u32, u32)) -> bool {
        self.version.as_deref().and_then(version_number).is_some_and(|own| own < version)
    }
}

pub fn version_number(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.split(['.', '-']).map(str::parse);
    Some((parts.next()?.ok()?, parts.next()?.ok()?))
}

/// The master keeps no record of what it rejects, only these counts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rejections {
    /// By reason, such as `task_invalid`.
    pub tasks: BTreeMap<String, u64>,
    /// By type, such as `reserve`.
    pub operations: BTreeMap<String, u64>,
    /// By the rest of the metric's key, such as `dropped_messages`.
    pub dropped: BTreeMap<String, u64>,
    /// A history of format 1 has none of those metrics.
    pub counts_dropped: bool,
}

/// Figures from a source that has no list of the things themselves, such as the master's metrics alone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Counted {
    pub agents: Option<usize>,
    pub frameworks: Option<usize>,
    pub tasks: Option<u64>,
    pub totals: Option<Quantities>,
}

/// How the allocator is set up. Mesos's defaults stand in for flags that the source lacks.
#[derive(Clone, Serialize, Deserialize)]
pub struct Policy {
    pub minimum: Minimum,
    pub filter_gpu_agents: bool,
    pub has_whitelist: bool,
    pub custom_allocator: Option<String>,
    pub pause: Pause,
    pub allocation_interval_ms: i64,
    pub offer_timeout_ms: Option<i64>,
    /// From `--roles`. The master then refuses any other role but `*`.
    pub allowed_roles: Option<Vec<String>>,
    pub max_executors: Option<u32>,
    /// Of the program that RE2 makes of a constraint's regex.
    pub max_regex_size: u32,
    pub unshared_names: Vec<String>,
    pub random_order: bool,
    /// By its version or, if it gives none, by its quota.
    pub is_before_1_9: bool,
    /// From Mesos 1.8, what a role's children hold counts against its quota.
    pub quota_counts_children: bool,
    /// From Mesos 1.11.
    pub has_constraints: Option<bool>,
}

/// With any quota set, a new leader makes no offers until most agents are back or a timeout passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pause {
    No,
    Possible,
    Certain,
}

impl Default for Policy {
    fn default() -> Self {
        let alternatives = [(CPUS, 10), (MEM, 32 * ONE)].map(|least| [least].into_iter().collect());
        Self {
            minimum: Minimum { alternatives: alternatives.into() },
            filter_gpu_agents: true,
            has_whitelist: false,
            custom_allocator: None,
            pause: Pause::No,
            allocation_interval_ms: 1000,
            offer_timeout_ms: None,
            allowed_roles: None,
            max_executors: None,
            max_regex_size: 100,
            unshared_names: Vec::new(),
            random_order: false,
            is_before_1_9: false,
            quota_counts_children: true,
            has_constraints: None,
        }
    }
}

impl Policy {
    /// Limits came with Mesos 1.9.
    pub fn guarantee_is_limit(&self) -> bool {
        self.is_before_1_9
    }

    pub fn can_drain(&self) -> bool {
        !self.is_before_1_9
    }

    pub fn can_update_frameworks(&self) -> bool {
        !self.is_before_1_9
    }
}
