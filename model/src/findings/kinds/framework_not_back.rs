use super::prelude::*;

pub const KIND: Kind = Kind {
    name: "framework_not_back",
    tally: "frameworks are not back since the failover",
    needs: &[Part::Frameworks],
    needs_full_view: false,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let findings = absent(facts, FrameworkState::Recovered).into_iter().map(|(id, finding)| Finding {
        message: text![id, " is not back since the failover, and holds ", facts.cluster.say_all(&finding.amounts)],
        remedy: "Restart its scheduler, or point it at the new leader. Its constraints and suppression return only when it subscribes.".into(),
        ..finding
    });
    findings.collect()
}

/// Each framework in a state, with all that it holds.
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
            let finding = Finding {
                severity: Severity::Warning,
                detail: text![tasks, " with no scheduler", charged, "."],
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
