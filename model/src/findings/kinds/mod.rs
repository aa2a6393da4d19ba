//! One file for each kind of finding.

pub(super) mod agents_lost;
mod agents_not_back;
mod blank_hostname;
pub(super) mod crash_loop;
pub(super) mod declined_all;
pub(super) mod exposed_reservation;
pub(super) mod failing_agent;
mod framework_disconnected;
mod framework_not_back;
mod idle_executor;
pub(super) mod leaked_reservation;
mod no_offers;
mod odd_attribute;
pub(super) mod offers_held;
mod offers_time_out;
mod orphan_operation;
mod quota_limit;
mod quota_unmet;
pub(super) mod rejected;
mod reservation_taken;
pub(super) mod service_short;
mod single_domain;
pub(super) mod starved;
mod stuck_deployment;
mod stuck_drain;
pub(super) mod stuck_task;
mod task_mismatch;
pub(super) mod unclaimed_reservation;
mod useless_offers;

use super::facts::Facts;
use super::finding::{Finding, Kind};
use crate::cluster::{Cluster, Part};

pub(super) type Finder = fn(&Facts) -> Vec<Finding>;

macro_rules! kinds {
    ($($kind:ident),*) => {
        /// In the order that findings of one severity are shown.
        pub const KINDS: &[&Kind] = &[$(&$kind::KIND),*];
        /// They stand apart so that the pages, which only name the kinds, are built without them.
        pub(super) const FINDERS: [Finder; KINDS.len()] = [$($kind::find),*];
    };
}

kinds![
    service_short,
    no_offers,
    quota_limit,
    useless_offers,
    offers_time_out,
    offers_held,
    starved,
    agents_lost,
    agents_not_back,
    failing_agent,
    crash_loop,
    stuck_deployment,
    task_mismatch,
    stuck_task,
    rejected,
    framework_not_back,
    leaked_reservation,
    reservation_taken,
    exposed_reservation,
    stuck_drain,
    idle_executor,
    quota_unmet,
    framework_disconnected,
    unclaimed_reservation,
    orphan_operation,
    declined_all,
    single_domain,
    odd_attribute,
    blank_hostname
];

/// Those that are judged again when events change the tasks. The others set tasks against what only a read tells.
pub(super) const OF_TASKS_ALONE: [(&Kind, Finder); 3] = [
    (&service_short::KIND, service_short::find),
    (&failing_agent::KIND, failing_agent::find),
    (&crash_loop::KIND, crash_loop::find),
];

impl Kind {
    /// Those about Marathon are left out where there is none.
    pub fn all_for(cluster: &Cluster) -> impl Iterator<Item = &'static Self> + Clone + use<> {
        let has_marathon = cluster.coverage.has_marathon;
        KINDS.iter().copied().filter(move |kind| has_marathon || !kind.needs.contains(&Part::Marathon))
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().copied().find(|kind| kind.name == name)
    }
}

mod prelude {
    pub(super) use crate::cluster::*;
    pub(super) use crate::findings::claims;
    pub(super) use crate::findings::facts::Facts;
    pub(super) use crate::findings::finding::{Finding, Kind, Onset, Severity};
    pub(super) use crate::findings::phrases::{evidence, places};
    pub(super) use crate::words::{Span, Text, agree, count, plural, text};
    pub(super) use itertools::Itertools;
}
