//! What is wrong with a cluster, with its owner, its amount and a remedy.

mod blocked;
mod claims;
mod facts;
mod finding;
mod groups;
mod kinds;
mod offer_ages;
mod phrases;
mod release;

pub use finding::{Finding, Kind, Severity};
pub use groups::{grouped, leading_and_lesser};
pub use kinds::KINDS;
pub use kinds::offers_held::KIND as OFFERS_HELD;
pub use offer_ages::{HELD_AFTER, OfferAges};
pub use release::{DATA_LOSS, Release, releases};

use crate::cluster::{Timestamp, Workload};
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::rollups::Outlook;
use facts::Facts;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

/// Worst first.
pub(crate) fn findings(
    cluster: &Analysis,
    workload: &Workload,
    outlooks: &[Outlook],
    now: Option<Timestamp>,
    old_offers: &HashSet<String>,
) -> Vec<Finding> {
    let (claims, blocked) = (claims::claims(cluster, outlooks), blocked::blocked(cluster, outlooks));
    let facts = Facts { cluster, workload, outlooks, claims, blocked, now, old_offers };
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
    all.into_iter().ordered_by_key(|finding| Reverse(finding.severity)).collect()
}
