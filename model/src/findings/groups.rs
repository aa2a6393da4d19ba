//! Findings as a list shows them.

use super::finding::Finding;
use crate::cluster::{Cluster, FrameworkId, FrameworkState};
use crate::lookup::framework_key;
use crate::services::Service;
use itertools::Itertools;

/// More findings of one kind and severity than this stand as one group.
const FEW: usize = 3;
/// The groups that an overview has room for.
const LEADING: usize = 6;

pub fn grouped<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Vec<&'a Finding>> {
    let mut groups = Vec::new();
    for (_, alike) in &findings.chunk_by(|finding| (finding.severity, &finding.kind)) {
        let alike = alike.collect_vec();
        if alike.len() > FEW {
            groups.push(alike);
        } else {
            groups.extend(alike.into_iter().map(|finding| vec![finding]));
        }
    }
    groups
}

/// The worst groups of causes, and the causes that are left.
pub fn leading_and_lesser(findings: &[Finding]) -> (Vec<Vec<&Finding>>, Vec<&Finding>) {
    let mut groups = grouped(findings.iter().filter(|finding| !finding.is_symptom));
    let lesser = groups.split_off(groups.len().min(LEADING)).concat();
    (groups, lesser)
}

/// The worst first.
pub fn about_service<'a>(cluster: &'a Cluster, findings: &'a [Finding], service: &Service) -> Vec<&'a Finding> {
    let is_its_framework = |&id: &FrameworkId| {
        cluster.frameworks[id].name == service.framework.name
            && (framework_key(cluster, id) == service.framework.key
                || cluster.frameworks[id].state == FrameworkState::Completed)
    };
    let is_about = move |finding: &&Finding| {
        finding.services.binary_search(&service.name).is_ok()
            && (finding.frameworks.is_empty() || finding.frameworks.iter().any(is_its_framework))
    };
    findings.iter().filter(is_about).collect()
}
