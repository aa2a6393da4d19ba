use super::prelude::*;
use crate::flow::{Standing, answer};
use crate::rollups::Outlook;
use rayon::prelude::*;

pub const KIND: Kind = Kind {
    name: "starved",
    tally: "framework roles get no turn",
    needs: &[Part::Agents, Part::Subscriptions, Part::OfferFlow],
    needs_full_view: false,
    onset: Onset::Lasting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let finding = |outlook: &Outlook| {
        let standing = facts.flow.standing(outlook.reach.framework, outlook.reach.role);
        let Standing::Starved { ahead, .. } = standing else { return None };
        let mut finding = without_offers(facts, outlook, Severity::Warning);
        finding.frameworks.extend(ahead);
        Some(finding)
    };
    facts.outlooks.par_iter().filter_map(finding).collect()
}

/// In the words of its answer on the Exclusions page.
pub(super) fn without_offers(facts: &Facts, outlook: &Outlook, severity: Severity) -> Finding {
    let (framework, role, now) = (outlook.reach.framework, outlook.reach.role, facts.clocks.read_at);
    let answer = answer(facts.flow, &outlook.explain(facts.cluster), now);
    let waited = facts.flow.figures(framework, now).since_last_offer;
    Finding {
        severity,
        message: answer.title,
        detail: answer.detail,
        evidence: [text!["It is connected, and has not suppressed role ", role, "."], answer.gates]
            .into_iter()
            .filter(|line| !line.is_empty())
            .collect(),
        remedy: answer.remedy,
        roles: vec![role],
        frameworks: vec![framework],
        explained_by: Some((framework, role)),
        since: now.zip(waited).map(|(now, waited)| now - waited.ms),
        ..Finding::default()
    }
}
