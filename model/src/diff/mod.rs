//! What changed between two snapshots.

mod agents;
mod change;
mod deployments;
mod differ;
mod findings;
mod frameworks;
mod kinship;
mod leader;
mod pairing;
mod quota;
mod reservations;
mod tasks;
mod undo;
mod verdicts;

pub use change::{Change, ChangeKind, Topic};
pub(crate) use deployments::ENDED_WELL;
pub use undo::{Undo, undone};

use crate::cluster::Part;
use crate::order::Ordered;
use crate::pace::Pace;
use crate::snapshot::Snapshot;
use differ::Differ;
use itertools::Itertools;
use std::sync::Arc;

pub struct Diff {
    pub changes: Vec<Change>,
    /// What one of the two sources lacks, and so was not compared.
    pub not_compared: Vec<Part>,
    /// Why some differences may be no changes, as sentences.
    pub warnings: Vec<String>,
}

/// Agents and frameworks are paired by id, or else by a name that is unique on both sides.
pub async fn diff(old: &Snapshot, new: &Snapshot, pace: &Pace) -> Diff {
    let mut differ = Differ::new(old, new);
    compare_facts(&mut differ, &pace.stage(0.0..0.5)).await;
    differ.compare_live_tasks();
    // A verdict that rests on an assumption on one side only may differ for that reason alone.
    let assumed = [old, new].into_iter().flat_map(|one| one.cluster.coverage.assumed_parts());
    let lopsided = assumed.filter(|&part| old.cluster.knows(part) != new.cluster.knows(part));
    let for_verdicts = [Part::Agents, Part::Subscriptions].into_iter().chain(lopsided).collect_vec();
    let compares_verdicts = differ.can_compare(&for_verdicts);
    if compares_verdicts && may_differ(&differ) {
        differ.compare_verdicts(&pace.stage(0.5..1.0)).await;
    }
    differ.compare_findings(compares_verdicts);
    let warnings = differ.warnings();
    let changes =
        differ.changes.into_iter().ordered_by_key(|change| (change.topic != Topic::Leader, change.topic)).collect();
    Diff { changes, not_compared: differ.not_compared, warnings }
}

/// Only what someone did or what befell the cluster, without the verdicts and findings that follow from it.
pub async fn happenings(old: &Snapshot, new: &Snapshot, pace: &Pace) -> Vec<Change> {
    let mut differ = Differ::new(old, new);
    compare_facts(&mut differ, pace).await;
    differ.changes
}

/// The findings that only the later snapshot has, and those that only the earlier one has.
pub(crate) fn changed_findings(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let mut differ = Differ::new(old, new);
    differ.compare_findings(true);
    differ.changes
}

fn may_differ(differ: &Differ) -> bool {
    !Arc::ptr_eq(&differ.old.report, &differ.new.report)
}

async fn compare_facts(differ: &mut Differ<'_>, pace: &Pace) {
    let may_differ = may_differ(differ);
    differ.compare_leaders();
    if differ.can_compare(&[Part::Agents]) && may_differ {
        differ.compare_agents(&pace.stage(0.0..0.6)).await;
    }
    if differ.both_know(Part::Maintenance) {
        differ.compare_maintenance();
    }
    if differ.can_compare(&[Part::Frameworks]) && may_differ {
        differ.compare_frameworks();
    }
    if differ.can_compare(&[Part::Agents, Part::Reservations, Part::ReservationDetail]) && may_differ {
        differ.compare_reservations(&pace.stage(0.6..1.0)).await;
    }
    if differ.can_compare(&[Part::Quota]) && may_differ {
        differ.compare_quota();
    }
    if may_differ {
        differ.compare_deployments();
    }
    if differ.can_compare(&[Part::Frameworks, Part::Tasks]) && may_differ {
        differ.compare_endings();
    }
}
