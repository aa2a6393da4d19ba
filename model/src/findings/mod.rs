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
mod settling;

pub use finding::{Finding, Kind, Severity};
pub use groups::{grouped, leading_and_lesser};
pub use kinds::KINDS;
pub use kinds::{
    agents_lost::KIND as AGENTS_LOST, declined_all::KIND as DECLINED_ALL, offers_held::KIND as OFFERS_HELD,
    starved::KIND as STARVED,
};
pub use release::{DATA_LOSS, Release, releases};
pub use settling::Settling;

use crate::cluster::{Clocks, Workload};
use crate::flow::Flow;
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::rollups::Outlook;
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
    settling: Option<&mut Settling>,
) -> Vec<Finding> {
    let (claims, blocked) = (claims::claims(cluster, outlooks), blocked::blocked(cluster, outlooks));
    let facts = Facts { cluster, workload, outlooks, claims, blocked, flow, clocks };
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
