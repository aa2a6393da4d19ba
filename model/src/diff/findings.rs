//! Findings that have come or gone.

use super::change::{ChangeKind, Topic};
use super::differ::Differ;
use crate::findings::{Finding, Kind};
use crate::order::Ordered;
use crate::snapshot::Snapshot;
use crate::words::text;
use foldhash::HashSet;
use itertools::Itertools;

impl Differ<'_> {
    pub(super) fn compare_findings(&mut self, compares_verdicts: bool) {
        let (old, new) = (self.old, self.new);
        let is_judged = |finding: &&Finding| {
            Kind::named(&finding.kind).is_some_and(|kind| {
                kind.can_be_judged(&old.cluster)
                    && kind.can_be_judged(&new.cluster)
                    && (compares_verdicts || !kind.rests_on_verdicts())
            })
        };
        for finding in only_in(new, old).filter(is_judged) {
            self.note(Topic::Findings, ChangeKind::Added, text!["New: ", finding.message.clone()]);
        }
        for finding in only_in(old, new).filter(is_judged) {
            self.note(Topic::Findings, ChangeKind::Removed, text!["Gone: ", self.carried(finding.message.clone())]);
        }
    }
}

fn only_in<'a>(snapshot: &'a Snapshot, other: &Snapshot) -> impl Iterator<Item = &'a Finding> + use<'a> {
    let others: HashSet<_> = other.report.findings.iter().map(|finding| identity(other, finding)).collect();
    snapshot.report.findings.iter().filter(move |finding| !others.contains(&identity(snapshot, finding)))
}

/// By names, since the two snapshots may be of clusters with no id in common.
fn identity(Snapshot { cluster, .. }: &Snapshot, finding: &Finding) -> (String, String) {
    let roles = finding.roles.iter().map(|&role| &*cluster.roles[role].name);
    let frameworks = finding.frameworks.iter().map(|&id| &*cluster.frameworks[id].name);
    (finding.kind.clone(), roles.chain(frameworks).chain(finding.quoted()).ordered().join("\n"))
}
