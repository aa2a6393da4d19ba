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
use crate::services::{Failures, Roster};
use crate::tasks::{StuckLog, stuck};
use facts::Facts;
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
    let roster = Roster::new(cluster, workload, clocks.master_now, |_| true);
    let (task_clock, failures) = (roster.now, Failures::of(cluster, &roster));
    let stuck = stuck(cluster, workload, task_clock, stuck_log.zip(clocks.read_at));
    let facts = Facts {
        cluster,
        workload,
        outlooks,
        claims,
        blocked,
        flow,
        clocks,
        task_clock,

        roster,
        failures,
        stuck,
        rises,
    };
    let mut all = Vec::new();
    for (kind, find) in KINDS.iter().zip(kinds::FINDERS).filter(|(kind, _)| kind.can_be_judged(cluster)) {
        all.extend(find(&facts).into_iter().map(|finding| finding.finished(cluster, kind)));
    }
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    for finding in &mut all {
        let number = *namesakes.entry(finding.key.clone()).and_modify(|number| *number += 1).or_insert(1);
        if number > 1 {
            finding.key = format!("{} {number}", finding.key);
        }
    }
    if let Some((settling, now)) = settling.zip(clocks.read_at) {
        all = settling.settle(cluster, all, now);
    }
    let place = |finding: &Finding| KINDS.iter().position(|kind| kind.name == finding.kind);
    all.into_iter().ordered_by_key(|finding| (Reverse(finding.severity), place(finding))).collect()
}
