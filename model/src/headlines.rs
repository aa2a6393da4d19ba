//! The sentences that head a page and that the tour repeats, so that the two never differ.

use crate::cluster::{NameId, Part, RoleId};
use crate::findings::{EXPOSED_RESERVATION, LEAKED_RESERVATION, UNCLAIMED_RESERVATION};
use crate::flow::Standing;
use crate::rollups::{Gauge, Holder, Path, Reach, portions};
use crate::snapshot::Snapshot;
use crate::words::{Text, agree, percent, plural, text};
use itertools::Itertools;

/// The roles that are at a limit or under a guarantee. `None` if there is none.
pub fn roles_in_need(Snapshot { cluster, report, .. }: &Snapshot) -> Option<Text> {
    let those = |test: fn(&Gauge) -> bool, one, many| {
        let roles = report.roles.outline.iter().map(|row| row.role);
        let roles = roles.filter(|&role| report.roles.gauges(cluster, role).iter().any(test)).collect_vec();
        let verb = agree(roles.len(), one, many);
        (!roles.is_empty()).then(|| text![Text::list(roles), verb])
    };
    let parts = [
        those(Gauge::is_at_limit, " is at its limit", " are at their limits"),
        those(Gauge::is_under_guarantee, " is under its guarantee", " are under their guarantees"),
    ];
    Some(Text::join(parts.into_iter().flatten(), "; ")).filter(|said| !said.is_empty())
}

/// "75.6 CPU is allocated, and analytics holds 34% of it". `None` if nothing is.
pub fn largest_holder(Snapshot { cluster, .. }: &Snapshot, name: NameId) -> Option<Text> {
    let rows = portions(cluster, None, Path::default(), name);
    let total = rows.iter().map(|row| row.amounts.get(name)).fold(0, i64::saturating_add);
    let (first, allocated) = (rows.first().filter(|_| total > 0)?, text![cluster.say(name, total), " is allocated"]);
    Some(match first.holder {
        Holder::Role(Some(role)) => {
            text![allocated, ", and ", role, " holds ", percent(first.amounts.get(name), total), " of it"]
        }
        _ if cluster.knows(Part::Subscriptions) => text![allocated, ", and the largest part is in no known role"],
        _ => allocated,
    })
}

/// The framework roles within a role, or all of them.
pub fn reach_within(snapshot: &Snapshot, role: Option<RoleId>) -> impl Iterator<Item = &Reach> {
    snapshot.report.reach.iter().filter(move |one| role.is_none_or(|role| snapshot.cluster.is_within(one.role, role)))
}

/// Who goes without offers, the worst case first.
pub fn who_goes_without(snapshot: &Snapshot, role: Option<RoleId>) -> Text {
    let all = || reach_within(snapshot, role);
    let those = |test: fn(&Standing) -> bool| {
        let matching = all().filter(|one| test(snapshot.report.flow.standing(one.framework, one.role)));
        matching.map(|one| one.framework).dedup().collect_vec()
    };
    let served: foldhash::HashSet<_> =
        all().filter(|one| one.asking && !one.is_starved()).map(|one| one.framework).collect();
    let starved = all()
        .filter(|one| one.is_starved())
        .map(|one| (one.framework, served.contains(&one.framework).then_some(one.role)));
    let starved = starved.dedup().collect_vec();
    let kept_out = those(|standing| matches!(standing, Standing::Blocked { .. } | Standing::Starved { .. }));
    let limited = those(|standing| *standing == Standing::Limited);
    let others = those(|standing| matches!(standing, Standing::Full | Standing::Portless | Standing::TimedOut));
    if !all().any(|one| one.asking) {
        "No framework is asking for offers".into()
    } else if !starved.is_empty() {
        let named = starved
            .into_iter()
            .map(|(framework, role)| role.map_or_else(|| text![framework], |role| text![framework, " in ", role]));
        text![Text::list(named), " can be offered no agent"]
    } else if !kept_out.is_empty() {
        let go = agree(kept_out.len(), " goes", " go");
        text![Text::list(kept_out), go, " without offers, as others are in the way"]
    } else if !limited.is_empty() {
        text!["A limit or a guarantee leaves ", Text::list(limited), " too little to start a task"]
    } else if !others.is_empty() {
        let gets = agree(others.len(), " gets offers that it", " get offers that they");
        text![Text::list(others), gets, " cannot use"]
    } else if all().any(|one| one.asking && one.surely_open() == 0) {
        "No framework is known to go without offers, but for some it is uncertain".into()
    } else {
        "Every framework that asks can be offered an agent".into()
    }
}

/// What findings say of reservations: "2 reservations are leaked, on db-4. 1 is exposed …". It is empty if they say nothing.
pub fn reservations_in_trouble(Snapshot { report, .. }: &Snapshot) -> Text {
    let kinds = [
        (LEAKED_RESERVATION, "leaked"),
        (EXPOSED_RESERVATION, "exposed to another framework"),
        (UNCLAIMED_RESERVATION, "unclaimed"),
    ];
    let sentences = kinds.into_iter().filter_map(|(kind, state)| {
        let found = report.findings.iter().filter(|finding| finding.kind == kind.name);
        let all = found.flat_map(|finding| &finding.reservations).unique().collect_vec();
        let (subject, verb) = (plural(all.len(), "reservation"), agree(all.len(), " is ", " are "));
        let agents = Text::list(all.iter().map(|(agent, _)| *agent).unique());
        (!all.is_empty()).then(|| text![subject, verb, state, ", on ", agents, "."])
    });
    Text::sentences(sentences)
}
