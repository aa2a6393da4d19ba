use super::prelude::*;

pub const KIND: Kind = Kind {
    name: "leaked_reservation",
    tally: "reservations outlive their frameworks",
    needs: &[Part::Agents, Part::Subscriptions, Part::Reservations, Part::ReservationDetail],
    needs_full_view: true,
    onset: Onset::Sudden,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let unused = facts.claims.iter().filter(|claim| !claim.has_taker && claim.sign.is_none());
    let leaks =
        claims::alike(unused.filter_map(|claim| Some(((claim.removed_maker(cluster)?, claim.entry.role), claim))));
    let findings = leaks.into_iter().map(|((maker, role), claims)| {
        let mut finding = claims::outline(cluster, &claims);
        let removed = cluster.frameworks[maker].removed.map(|time| text![" ", Span::Time(time)]).unwrap_or_default();
        finding.evidence.insert(0, text![maker, " had this principal and role, and was removed", removed, "."]);
        let has_volumes = claims.iter().any(|claim| !claim.volumes.is_empty());
        let steps =
            if has_volumes { "Destroy the volumes, then unreserve the resources." } else { "Unreserve the resources." };
        Finding {
            severity: Severity::Warning,
            message: text![
                maker,
                " is gone but still reserves ",
                claims::contents(cluster, &claims),
                " on ",
                places(&finding.agents)
            ],
            detail: text!["No framework in role ", role, " is left to use it."],
            remedy: steps.into(),
            frameworks: vec![maker],
            leaks: claims.iter().map(|claim| (claim.entry.agent, claim.entry.stack)).collect(),
            ..finding
        }
    });
    findings.collect()
}
