use super::prelude::*;
use crate::gates::{Returned, quota_headroom};
use crate::rollups::Outlook;
use foldhash::HashSet;

pub const KIND: Kind = Kind {
    name: "useless_offers",
    tally: "framework roles get only offers that can start no task",
    needs: &[Part::Agents, Part::Subscriptions, Part::Quota, Part::Reservations],
    needs_full_view: true,
    onset: Onset::Fleeting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    // The finding about the limit names these.
    let at_a_limit: HashSet<(FrameworkId, RoleId)> =
        facts.blocked.iter().flat_map(|blocked| blocked.useless.iter().map(|&id| (id, blocked.role))).collect();
    let finding = |outlook: &Outlook| {
        let (framework, role) = (outlook.reach.framework, outlook.reach.role);
        let flaw = outlook.flaw.filter(|_| outlook.reach.asking && !at_a_limit.contains(&(framework, role)))?;
        let room = cluster.accounts().room(cluster, &outlook.request, Returned::All);
        let is_kept_back =
            [CPUS, MEM].iter().any(|&name| room.cap(name) == 0 && cluster.accounts().available.get(name) > 0);
        let (why, remedy) = if is_kept_back {
            (
                quota_headroom::reason(&outlook.explain(cluster).case),
                "Lower the guarantees of other roles, or add agents.",
            )
        } else {
            (
                "the agents that it can use have none free".into(),
                "Stop some work on those agents, add agents, or let it use others.",
            )
        };
        Some(Finding {
            severity: Severity::Warning,
            message: text![framework, " gets no offer in role ", role, " that could start a task"],
            detail: text!["Each offer would hold ", flaw, ": ", why, "."],
            evidence: vec![text![
                "It is asking for offers, and can be offered ",
                plural(outlook.reach.open(), "agent"),
                "."
            ]],
            remedy: remedy.into(),
            roles: vec![role],
            frameworks: vec![framework],
            explained_by: Some((framework, role)),
            ..Finding::default()
        })
    };
    facts.outlooks.iter().filter_map(finding).collect()
}
