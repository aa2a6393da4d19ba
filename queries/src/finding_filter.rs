use crate::routing::FindingSet;
use crate::routing::params::Findings;
use model::findings::{Finding, leading_and_lesser};
use model::search::{find_agent, find_framework, find_role};
use model::snapshot::Snapshot;

impl Findings {
    /// A count and the page that it leads to both come from this, so they cannot differ.
    pub fn matching<'a>(&self, snapshot: &'a Snapshot) -> Vec<&'a Finding> {
        let (cluster, all) = (&snapshot.cluster, &snapshot.report.findings);
        let agent = self.agent.as_ref().map(|name| find_agent(cluster, name).ok());
        let framework = self.framework.as_ref().map(|name| find_framework(cluster, name).ok());
        let role = self.role.as_ref().map(|name| find_role(cluster, name).ok());
        let mut findings = match self.set {
            None => all.iter().collect(),
            Some(FindingSet::Causes) => all.iter().filter(|finding| !finding.is_symptom).collect(),
            Some(FindingSet::Symptoms) => all.iter().filter(|finding| finding.is_symptom).collect(),
            Some(FindingSet::Lesser) => {
                let (_, lesser) = leading_and_lesser(all);
                lesser
            }
        };
        findings.retain(|finding| {
            self.kind.as_ref().is_none_or(|kind| finding.kind == *kind)
                && self.severity.is_none_or(|severity| finding.severity == severity)
                && self.finding.as_ref().is_none_or(|key| finding.key == *key)
                && agent.is_none_or(|found| found.is_some_and(|id| finding.agents.binary_search(&id).is_ok()))
                && framework.is_none_or(|found| found.is_some_and(|id| finding.frameworks.contains(&id)))
                && role.is_none_or(|found| found.is_some_and(|id| finding.roles.contains(&id)))
        });
        findings
    }
}
