use super::prelude::*;
use crate::findings::claims::Claim;
use crate::order::Ordered;
use crate::rollups::Outlook;

pub const KIND: Kind = Kind {
    name: "exposed_reservation",
    tally: "reservations can be offered to frameworks that did not make them",
    needs: &[Part::Agents, Part::Subscriptions, Part::Reservations, Part::ReservationDetail],
    needs_full_view: true,
    onset: Onset::Fleeting,
};

/// A role with more makers has one finding, since each of theirs would list all the others.
const MOST_MAKERS_APART: usize = 8;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let in_role = facts.outlooks.iter().into_group_map_by(|outlook| outlook.reach.role);
    let made = facts.claims.iter().filter(|claim| !claim.makers.is_empty());
    let mut findings = Vec::new();
    for (role, mut claims) in claims::alike(made.map(|claim| (claim.entry.role, claim))) {
        let outlooks = in_role.get(&role).map_or(&[][..], Vec::as_slice);
        claims.retain(|claim| outlooks.iter().any(|outlook| claim.is_exposed_to(outlook)));
        let by_maker = claims::alike(claims.iter().map(|&claim| (&claim.makers, claim)));
        if by_maker.len() > MOST_MAKERS_APART {
            let makers = by_maker.keys().flat_map(|makers| makers.iter().copied()).ordered().dedup().collect_vec();
            findings.push(of_many_makers(facts, role, &claims, makers, rivals(outlooks, &claims)));
        } else {
            let of_one = |(makers, claims): (&_, Vec<&Claim>)| {
                of_one_maker(facts, role, &claims, makers, rivals(outlooks, &claims))
            };
            findings.extend(by_maker.into_iter().map(|(makers, claims)| of_one((&makers[..], claims))));
        }
    }
    findings
}

fn rivals(outlooks: &[&Outlook], claims: &[&Claim]) -> Vec<FrameworkId> {
    let exposed = outlooks.iter().filter(|outlook| claims.iter().any(|claim| claim.is_exposed_to(outlook)));
    exposed.map(|outlook| outlook.reach.framework).collect()
}

fn of_one_maker(
    facts: &Facts,
    role: RoleId,
    claims: &[&Claim],
    makers: &[FrameworkId],
    rivals: Vec<FrameworkId>,
) -> Finding {
    let (mut finding, maker) = (claims::outline(facts.cluster, claims), || Text::either(makers.iter().copied()));
    let guess =
        text!["Mesos does not record who made a reservation. Its principal or its use points to ", maker(), "."];
    finding.evidence.insert(0, guess);
    let what = text![claims::contents(facts.cluster, claims), " on ", places(&finding.agents)];
    let ids = makers.iter().map(|&id| &facts.cluster.frameworks[id].id);
    Finding {
        key: ids.chain([&facts.cluster.roles[role].name]).join(" "),
        severity: Severity::Warning,
        message: text![
            Text::list(rivals.clone()),
            " can be offered ",
            what,
            ", which ",
            maker(),
            " appears to have reserved"
        ],
        detail: text!["A reservation belongs to the role, and they share ", role, "."],
        remedy: text!["Give ", maker(), " a role of its own, and reserve for that."],
        frameworks: rivals.into_iter().chain(makers.iter().copied()).collect(),
        ..finding
    }
}

fn of_many_makers(
    facts: &Facts,
    role: RoleId,
    claims: &[&Claim],
    makers: Vec<FrameworkId>,
    rivals: Vec<FrameworkId>,
) -> Finding {
    let finding = claims::outline(facts.cluster, claims);
    let what = text![claims::contents(facts.cluster, claims), " on ", places(&finding.agents)];
    Finding {
        key: facts.cluster.roles[role].name.clone(),
        severity: Severity::Warning,
        message: text![
            plural(makers.len(), "framework"),
            " appear to have reserved ",
            what,
            ", which others can be offered"
        ],
        detail: text!["A reservation belongs to the role, and they share ", role, "."],
        remedy: "Give each of them a role of its own, and reserve for that.".into(),
        frameworks: rivals.into_iter().chain(makers).collect(),
        ..finding
    }
}
