use super::prelude::*;
use std::collections::BTreeMap;

pub const KIND: Kind = Kind {
    name: "idle_executor",
    tally: "frameworks have executors that run no task",
    needs: &[Part::Tasks],
    needs_full_view: true,
    onset: Onset::Fleeting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let (cluster, workload) = (facts.cluster, facts.workload);
    let mut idle: BTreeMap<(FrameworkId, Option<RoleId>), Vec<&Executor>> = BTreeMap::new();
    for executor in facts.executors_without_tasks().filter(|one| !workload.loads[one.placement.load].is_empty()) {
        idle.entry((executor.placement.framework, executor.placement.role.role())).or_default().push(executor);
    }
    // ACLs can hide a framework's tasks and not its executors.
    idle.retain(|(id, _), _| !(cluster.coverage.acls_possible && cluster.frameworks[*id].holds_unlisted));
    let findings = idle.into_iter().map(|((framework, role), executors)| {
        let amounts: Quantities =
            executors.iter().map(|one| workload.sum(cluster, one.placement.load)).collect_vec().iter().sum();
        let agents = executors.iter().filter_map(|one| one.placement.agent).collect_vec();
        let blocked = facts.blocked.iter().find(|blocked| {
            role.is_some_and(|role| cluster.is_within(role, blocked.role))
                && blocked.names.iter().any(|&name| amounts.get(name) > 0)
        });
        let others = blocked
            .iter()
            .flat_map(|one| one.starved.iter().chain(&one.useless))
            .copied()
            .filter(|&id| id != framework)
            .collect_vec();
        let blocked = blocked.filter(|_| !others.is_empty());
        let line = |one: &&Executor| {
            let place = one.placement.agent.map(|agent| text![" on ", agent]).unwrap_or_default();
            text![
                Text::code(&workload.texts[one.id]),
                place,
                " holds ",
                cluster.say_all(&workload.sum(cluster, one.placement.load)),
                "."
            ]
        };
        let number = executors.len();
        let those = if number == 1 { "An executor".to_owned() } else { plural(number, "executor") };
        let place = if agents.is_empty() { text![] } else { text![" on ", places(&agents)] };
        Finding {
            severity: if blocked.is_some() { Severity::Warning } else { Severity::Info },
            message: text![
                those,
                " of ",
                framework,
                agree(number, " holds ", " hold "),
                cluster.say_all(&amounts),
                place,
                agree(number, " and runs", " and run"),
                " no task"
            ],
            detail: blocked.map_or_else(
                || "Some frameworks keep executors between tasks by design.".into(),
                |blocked| {
                    text![
                        "That keeps role ",
                        blocked.role,
                        " at its limit, which blocks ",
                        Text::list(others.clone()),
                        "."
                    ]
                },
            ),
            evidence: evidence(&executors, line),
            remedy: text![
                "If that is not by design, have ",
                framework,
                "'s scheduler send ",
                Text::code("SHUTDOWN"),
                " for each."
            ],
            roles: role.into_iter().collect(),
            frameworks: vec![framework],
            amounts,
            agents,
            ..Finding::default()
        }
    });
    findings.collect()
}
