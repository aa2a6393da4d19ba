//! What is wrong with a cluster, with its owner, its amount and a remedy.

mod blocked;
mod carry;
mod claims;
mod facts;
mod finding;
mod groups;
mod kinds;
mod phrases;
mod release;
mod rises;
mod settling;
mod signs;

pub use finding::{Finding, Kind, Severity};
pub(crate) use groups::about_service;
pub use groups::{grouped, leading_and_lesser};
pub use kinds::KINDS;
pub use kinds::service_short::KIND as SERVICE_SHORT;
pub use kinds::{
    agents_lost::KIND as AGENTS_LOST, declined_all::KIND as DECLINED_ALL, offers_held::KIND as OFFERS_HELD,
    starved::KIND as STARVED, stuck_task::KIND as STUCK_TASK, unclaimed_reservation::KIND as UNCLAIMED_RESERVATION,
};
pub use kinds::{crash_loop::KIND as CRASH_LOOP, failing_agent::KIND as FAILING_AGENT, rejected::KIND as REJECTED};
pub use kinds::{exposed_reservation::KIND as EXPOSED_RESERVATION, leaked_reservation::KIND as LEAKED_RESERVATION};
pub use release::{DATA_LOSS, OWNER_UNKNOWN, Release, releases};
pub use settling::Settling;

use crate::cluster::{Clocks, Workload};
use crate::flow::Flow;
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::rollups::Outlook;
use crate::services::Roster;
use crate::tasks::{StuckLog, stuck};
use facts::Facts;
use finding::Onset;
use std::cmp::Reverse;
use std::collections::HashMap;

/// Worst first.
pub(crate) fn findings(
    cluster: &Analysis,
    workload: &Workload,
    outlooks: &[Outlook],
    flow: &Flow,
    clocks: Clocks,
    mut settling: Option<&mut Settling>,
    stuck_log: Option<&mut StuckLog>,
) -> Vec<Finding> {
    let (claims, blocked) = (claims::claims(cluster, outlooks), blocked::blocked(cluster, outlooks, flow));
    let rises = settling
        .as_deref_mut()
        .zip(clocks.read_at)
        .map(|(settling, now)| settling.rises(cluster, now))
        .unwrap_or_default();
    let roster = Roster::new(cluster, workload, clocks.tasks_now(), |_| true);
    let stuck = stuck(cluster, workload, roster.now, stuck_log.zip(clocks.read_at));
    let facts =
        Facts { outlooks, claims, blocked, stuck, rises, ..Facts::of_tasks(cluster, workload, flow, clocks, roster) };
    let mut all = find(&facts, KINDS.iter().copied().zip(kinds::FINDERS));
    if let Some((settling, now)) = settling.zip(clocks.read_at) {
        all = settling.settle(cluster, all, now);
    }
    worst_first(all)
}

/// The `earlier` findings of the same read, with those about tasks alone as the tasks now stand.
pub(crate) fn revised(
    cluster: &Analysis,
    workload: &Workload,
    flow: &Flow,
    clocks: Clocks,
    earlier: &[Finding],
) -> Vec<Finding> {
    let roster = Roster::of_troubled(cluster, workload, clocks.tasks_now());
    let facts = Facts::of_tasks(cluster, workload, flow, clocks, roster);
    let mut all = find(&facts, kinds::OF_TASKS_ALONE.into_iter());
    let mut others: HashMap<&str, &Finding> = earlier.iter().map(|finding| (&*finding.key, finding)).collect();
    for finding in &mut all {
        finding.since = others.remove(&*finding.key).and_then(|known| known.since).or(clocks.caught_up_at());
    }
    // A kind that clears slowly is left for the next read to clear.
    let has_cleared = |finding: &Finding| {
        kinds::OF_TASKS_ALONE.iter().any(|(kind, _)| kind.name == finding.kind && kind.onset == Onset::Sudden)
    };
    let staying = earlier.iter().filter(|finding| others.contains_key(&*finding.key) && !has_cleared(finding));
    all.extend(staying.cloned());
    worst_first(all)
}

fn find<'k>(facts: &Facts, kinds: impl Iterator<Item = (&'k Kind, kinds::Finder)>) -> Vec<Finding> {
    let mut all = Vec::new();
    for (kind, find) in kinds.filter(|(kind, _)| kind.can_be_judged(facts.cluster)) {
        all.extend(find(facts).into_iter().map(|finding| finding.finished(facts.cluster, kind)));
    }
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    for finding in &mut all {
        let number = *namesakes.entry(finding.key.clone()).and_modify(|number| *number += 1).or_insert(1);
        if number > 1 {
            finding.key = format!("{} {number}", finding.key);
        }
    }
    all
}

fn worst_first(all: Vec<Finding>) -> Vec<Finding> {
    let place = |finding: &Finding| KINDS.iter().position(|kind| kind.name == finding.kind);
    all.into_iter().ordered_by_key(|finding| (Reverse(finding.severity), place(finding))).collect()
}
