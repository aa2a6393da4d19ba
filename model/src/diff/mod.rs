//! What changed between two snapshots.

mod change;
mod differ;
mod findings;
mod pairing;
mod settings;
mod verdicts;

pub use change::{Change, ChangeKind, Topic};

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
}

/// Agents and frameworks are paired by id, or else by a name that is unique on both sides.
pub async fn diff(old: &Snapshot, new: &Snapshot, pace: &Pace) -> Diff {
    let may_differ = !Arc::ptr_eq(&old.report, &new.report);
    let mut differ = Differ::new(old, new);
    // A verdict that rests on an assumption on one side only may differ for that reason alone.
    let assumed = [old, new].into_iter().flat_map(|one| one.cluster.coverage.assumed_parts());
    let lopsided = assumed.filter(|&part| old.cluster.knows(part) != new.cluster.knows(part));
    let for_verdicts = [Part::Agents, Part::Subscriptions].into_iter().chain(lopsided).collect_vec();
    if differ.can_compare(&[Part::Agents]) && may_differ {
        differ.compare_agents(&pace.stage(0.0..0.3)).await;
    }
    if differ.can_compare(&[Part::Frameworks]) && may_differ {
        differ.compare_frameworks();
    }
    if differ.can_compare(&[Part::Agents, Part::Reservations, Part::ReservationDetail]) && may_differ {
        differ.compare_reservations(&pace.stage(0.3..0.5)).await;
    }
    if differ.can_compare(&[Part::Quota]) && may_differ {
        differ.compare_quota();
    }
    let compares_verdicts = differ.can_compare(&for_verdicts);
    if compares_verdicts && may_differ {
        differ.compare_verdicts(&pace.stage(0.5..1.0)).await;
    }
    differ.compare_findings(compares_verdicts);
    let changes = differ.changes.into_iter().ordered_by_key(|change| change.topic).collect();
    Diff { changes, not_compared: differ.not_compared }
}
