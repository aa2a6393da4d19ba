use super::prelude::*;
use crate::words::MOST_LINKED;

pub const KIND: Kind = Kind {
    name: "unclaimed_reservation",
    tally: "reservations have no framework that can use them",
    needs: &[Part::Agents, Part::Subscriptions, Part::Reservations, Part::ReservationDetail],
    needs_full_view: true,
    onset: Onset::Sudden,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let unclaimed = facts.claims.iter().filter(|claim| !claim.has_taker && claim.removed_maker(cluster).is_none());
    let groups = claims::alike(unclaimed.map(|claim| ((claim.entry.role, claim.entry.principal(cluster)), claim)));
    let after_failover = cluster.frameworks.iter().any(|framework| framework.state == FrameworkState::Recovered);
    let lineages =
        facts.outlooks.iter().flat_map(|one| cluster.lineage(one.reach.role).map(|role| (role, one.reach.framework)));
    let within = lineages.unique().into_group_map();
    let findings = groups.into_iter().map(|((role, principal), claims)| {
        let finding = claims::outline(cluster, &claims);
        let barred = within.get(&role).into_iter().flatten().copied().take(MOST_LINKED).collect_vec();
        let detail = match () {
            () if !barred.is_empty() => text!["Constraints or capabilities keep it from ", Text::list(barred.clone()), if barred.len() == MOST_LINKED { ", at least." } else { "." }],
            () if after_failover => "Its owner has not been seen since the master failed over, and may yet come back.".into(),
            () => "No framework is in the role, and nothing shows that its owner is gone for good.".into(),
        };
        Finding {
            severity: Severity::Warning,
            message: text!["No framework can use the ", claims::contents(cluster, &claims), " reserved for ", role, " on ", places(&finding.agents)],
            detail,
            remedy: "Ask whoever has the principal or the role. Release it only once they say that it will not be used again.".into(),
            key: [Some(&*cluster.roles[role].name), principal].into_iter().flatten().join(" "),
            frameworks: barred,
            leaks: claims.iter().map(|claim| (claim.entry.agent, claim.entry.stack)).collect(),
            ..finding
        }
    });
    findings.collect()
}
