use super::prelude::*;
use crate::findings::signs::Sign;
use crate::words::MOST_LINKED;

pub const KIND: Kind = Kind {
    name: "unclaimed_reservation",
    tally: "reservations have no framework that can use them",
    needs: &[Part::Agents, Part::Subscriptions, Part::Reservations, Part::ReservationDetail],
    needs_full_view: true,
    onset: Onset::Sudden,
};

const NOT_SEEN: &str = "Its owner has not been seen since the master failed over, and may yet come back.";
const ASK: &str =
    "Ask whoever has the principal or the role. Release it only once they say that it will not be used again.";

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let unclaimed = facts
        .claims
        .iter()
        .filter(|claim| !claim.has_taker && (claim.sign.is_some() || claim.removed_maker(cluster).is_none()));
    let groups =
        claims::alike(unclaimed.map(|claim| ((claim.entry.role, claim.entry.principal(cluster), claim.sign), claim)));
    let after_failover = cluster.frameworks.iter().any(|framework| framework.state == FrameworkState::Recovered);
    let lineages =
        facts.outlooks.iter().flat_map(|one| cluster.lineage(one.reach.role).map(|role| (role, one.reach.framework)));
    let within = lineages.unique().into_group_map();
    let findings = groups.into_iter().map(|((role, principal, sign), claims)| {
        let finding = claims::outline(cluster, &claims);
        let barred = within.get(&role).into_iter().flatten().copied().take(MOST_LINKED).collect_vec();
        let at_least = if barred.len() == MOST_LINKED { ", at least." } else { "." };
        let detail = match () {
            () if !barred.is_empty() => {
                text!["Constraints or capabilities keep it from ", Text::list(barred.clone()), at_least]
            }
            () if sign.is_some() => text![],
            () if after_failover => NOT_SEEN.into(),
            () => "No framework is in the role, and nothing shows that its owner is gone for good.".into(),
        };
        let (contents, agents) = (claims::contents(cluster, &claims), places(&finding.agents));
        let releasable = claims.iter().filter(|_| sign.is_none());
        Finding {
            severity: Severity::Warning,
            message: text!["No framework can use the ", contents, " reserved for ", role, " on ", agents],
            detail: Text::sentences([detail].into_iter().chain(sign.map(|sign| sign.say(role)))),
            remedy: sign.map_or_else(|| ASK.into(), |sign| sign.remedy(cluster, role)),
            key: [Some(&*cluster.roles[role].name), principal, sign.map(|_| "meant")].into_iter().flatten().join(" "),
            frameworks: sign.and_then(Sign::framework).into_iter().chain(barred).collect(),
            leaks: releasable.map(|claim| (claim.entry.agent, claim.entry.stack)).collect(),
            ..finding
        }
    });
    findings.collect()
}
