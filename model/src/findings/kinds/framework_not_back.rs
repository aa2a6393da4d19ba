use super::prelude::*;
use crate::rollups::{Balance, Entry, ledger_of};
use std::collections::HashMap;

pub const KIND: Kind = Kind {
    name: "framework_not_back",
    tally: "frameworks are not back since the failover",
    needs: &[Part::Frameworks],
    needs_full_view: false,
    onset: Onset::Sudden,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let findings = absent(facts, FrameworkState::Recovered).into_iter().map(|(id, finding)| Finding {
        message: text![id, " is not back since the failover, and holds ", facts.cluster.say_all(&finding.amounts)],
        remedy: text![
            "Restart its scheduler, or point it at the new leader. Its constraints and suppression return only when it \
             subscribes.",
            finding.remedy.clone()
        ],
        ..finding
    });
    findings.collect()
}

/// Each framework in a state, with all that it holds. The remedy is only a warning of what its removal would leak.
pub(super) fn absent(facts: &Facts, state: FrameworkState) -> Vec<(FrameworkId, Finding)> {
    let (cluster, workload) = (facts.cluster, facts.workload);
    let is_absent = |placement: &Placement| cluster.frameworks[placement.framework].state == state;
    let tasks =
        workload.tasks.iter().filter(|task| is_absent(&task.placement)).map(|task| ("Task ", task.id, &task.placement));
    let executors = workload
        .executors
        .iter()
        .filter(|one| is_absent(&one.placement))
        .map(|one| ("Executor ", one.id, &one.placement));
    let work = tasks.chain(executors).into_group_map_by(|(.., placement)| placement.framework);
    let line = |&(what, id, placement): &(&str, Sym, &Placement)| {
        let place = placement.agent.map(|agent| text![" on ", agent]).unwrap_or_default();
        text![
            what,
            Text::code(&workload.texts[id]),
            place,
            ": ",
            cluster.say_all(&workload.sum(cluster, placement.load)),
            "."
        ]
    };
    let reservations = reservations(facts, state);
    let findings =
        cluster.live_frameworks().filter(|(_, framework)| framework.state == state).map(|(id, framework)| {
            let work = work.get(&id).map_or(&[][..], Vec::as_slice);
            let roles = framework.holdings.iter().filter_map(|holding| holding.role.role()).collect_vec();
            let tasks = framework.tasks.map_or("Its tasks run".to_owned(), |tasks| {
                format!("{} {}", plural(tasks, "task"), agree(tasks as usize, "runs", "run"))
            });
            let charged = if roles.is_empty() {
                text![]
            } else {
                text![", charged to ", Text::list(roles.iter().copied().unique())]
            };
            let (idle, leak) =
                reservations.get(&id).map(|entries| say_reservations(facts, entries)).unwrap_or_default();
            let finding = Finding {
                severity: Severity::Warning,
                detail: text![tasks, " with no scheduler", charged, ".", idle],
                remedy: leak,
                evidence: evidence(work, line),
                amounts: framework.allocated(),
                agents: work.iter().filter_map(|(.., placement)| placement.agent).collect(),
                frameworks: vec![id],
                roles,
                ..Finding::default()
            };
            (id, finding)
        });
    findings.collect()
}

/// The dynamic reservations that each framework in a state runs on, or is the only one to have made.
fn reservations(facts: &Facts, state: FrameworkState) -> HashMap<FrameworkId, Vec<Entry>> {
    let cluster = facts.cluster;
    let is_absent = |id: FrameworkId| cluster.frameworks[id].state == state;
    let places = facts.workload.placements().filter(|one| is_absent(one.framework));
    let used = places.filter_map(|one| Some((one.framework, one.agent?))).unique().flat_map(|(id, agent)| {
        // v0 does not say which reservation a task uses, so there the principal must tell.
        let is_its_own = move |entry: &Entry| match &entry.users(cluster)[..] {
            [] => entry.principal(cluster).is_some_and(|its| Some(its) == cluster.frameworks[id].principal.as_deref()),
            users => users.contains(&id),
        };
        ledger_of(cluster, agent).filter(is_its_own).map(move |entry| (id, entry))
    });
    let made = facts.claims.iter().filter_map(|claim| match claim.makers[..] {
        [maker] if is_absent(maker) => Some((maker, claim.entry.clone())),
        _ => None,
    });
    let dynamic = used.chain(made).filter(|(_, entry)| entry.reservation(cluster).origin == Origin::Dynamic);
    dynamic.unique_by(|(id, entry)| (*id, entry.agent, entry.stack)).into_group_map()
}

/// What is idle, and what would leak.
fn say_reservations(Facts { cluster, .. }: &Facts, entries: &[Entry]) -> (Text, Text) {
    let Balance { total, idle, .. } = Balance::of(cluster, entries);
    let is_idle = |entry: &&Entry| !Balance::of(cluster, [*entry]).idle.is_empty();
    let agents = entries.iter().filter(is_idle).map(|entry| entry.agent).collect_vec();
    let idle = if idle.is_empty() {
        text![]
    } else {
        text![" It also has ", cluster.say_all(&idle), " reserved and idle on ", places(&agents), "."]
    };
    (
        idle,
        text![" A teardown frees no reservation: all ", cluster.say_all(&total), " that it has reserved would leak."],
    )
}
