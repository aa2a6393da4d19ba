use super::prelude::*;
use crate::order::Ordered;

pub const KIND: Kind = Kind {
    name: "exposed_reservation",
    tally: "reservations can be offered to frameworks that did not make them",
    needs: &[Part::Agents, Part::Subscriptions, Part::Reservations, Part::ReservationDetail],
    needs_full_view: true,
    onset: Onset::Fleeting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let exposed = facts.claims.iter().filter(|claim| !claim.makers.is_empty() && !claim.rivals.is_empty());
    let findings = claims::alike(exposed.map(|claim| ((&claim.makers, claim.entry.role), claim))).into_iter().map(
        |((makers, role), claims)| {
            let mut finding = claims::outline(cluster, &claims);
            let rivals = claims.iter().flat_map(|claim| &claim.rivals).copied().ordered().dedup().collect_vec();
            let maker = || Text::either(makers.iter().copied());
            finding.evidence.insert(
                0,
                text![
                    "Mesos does not record who made a reservation. Its principal or its use points to ",
                    maker(),
                    "."
                ],
            );
            Finding {
                severity: Severity::Warning,
                message: text![
                    Text::list(rivals.clone()),
                    " can be offered ",
                    claims::contents(cluster, &claims),
                    " on ",
                    places(&finding.agents),
                    ", which ",
                    maker(),
                    " appears to have reserved",
                ],
                detail: text!["A reservation belongs to the role, and they share ", role, "."],
                remedy: text!["Give ", maker(), " a role of its own, and reserve for that."],
                frameworks: rivals.into_iter().chain(makers.iter().copied()).collect(),
                ..finding
            }
        },
    );
    findings.collect()
}
