use super::prelude::*;
use crate::order::Ordered;
use std::collections::BTreeMap;

pub const KIND: Kind = Kind {
    name: "stuck_drain",
    tally: "frameworks hold up drains",
    needs: &[Part::Agents, Part::Tasks],
    needs_full_view: false,
    onset: Onset::Fleeting,
};

/// A scheduler that is connected acknowledges a status well within this.
const ACKNOWLEDGED_WITHIN_MS: i64 = 30_000;

/// A drain ends only when the master has no task and no operation of the agent left.
pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    [still_running(facts), unacknowledged(facts), operations(facts)].concat()
}

fn if_draining(cluster: &Cluster, agent: Option<AgentId>) -> Option<AgentId> {
    agent.filter(|&agent| cluster.agents[agent].state == AgentState::Draining)
}

fn held_up(agents: Vec<AgentId>, by: Text) -> Finding {
    let agents = agents.into_iter().ordered().dedup().collect_vec();
    let message = text![places(&agents), agree(agents.len(), " is", " are"), " draining, and ", by];
    Finding { severity: Severity::Warning, message, agents, ..Finding::default() }
}

fn unacknowledged(&Facts { cluster, workload, task_clock, .. }: &Facts) -> Vec<Finding> {
    let is_away = |framework: FrameworkId| !cluster.frameworks[framework].state.is_connected();
    let is_overdue =
        |task: &TaskRecord| task.ended().zip(task_clock).is_none_or(|(end, now)| now - end > ACKNOWLEDGED_WITHIN_MS);
    let waiting =
        workload.records.iter().filter(|task| task.is_unacknowledged && if_draining(cluster, task.agent).is_some());
    let by_framework =
        waiting.filter(|task| is_away(task.framework) || is_overdue(task)).into_group_map_by(|task| task.framework);
    let finding = |(framework, tasks): (FrameworkId, Vec<&TaskRecord>)| Finding {
        key: format!("{} unacknowledged", cluster.frameworks[framework].id),
        detail: text![
            if is_away(framework) { "Its scheduler is away. " } else { "" },
            "Until it acknowledges, the agent stays draining and cannot be reactivated."
        ],
        evidence: evidence(&tasks, |task| {
            text![Text::code(&task.id), " ", task.state.as_verb(1), ", and the master still lists it as active."]
        }),
        remedy: text![
            if is_away(framework) { "Bring the scheduler of " } else { "Repair the scheduler of " },
            framework,
            if is_away(framework) { " back." } else { "." },
            " Tearing the framework down does not end the drain."
        ],
        frameworks: vec![framework],
        tasks: tasks.iter().map(|task| task.name.clone()).collect(),
        ..held_up(
            tasks.iter().filter_map(|task| task.agent).collect(),
            text![framework, " has not acknowledged the end of ", plural(tasks.len(), "task")],
        )
    };
    by_framework.into_iter().ordered_by_key(|&(framework, _)| framework).map(finding).collect()
}

fn operations(&Facts { cluster, .. }: &Facts) -> Vec<Finding> {
    let all = cluster.operations.iter().filter_map(|one| Some((if_draining(cluster, one.agent)?, one))).collect_vec();
    let authors =
        all.iter().filter_map(|(_, one)| if let Author::Framework(id) = one.author { Some(id) } else { None });
    let finding = Finding {
        key: "operations".to_owned(),
        detail: "Until each has ended and has been acknowledged, the agent stays draining and cannot be reactivated."
            .into(),
        evidence: evidence(&all, |&(agent, one)| text!["A ", &*one.action, " on ", agent, " is ", &*one.state, "."]),
        remedy:
            "For one that is pending, check the agent's resource provider. One that has ended waits for its scheduler."
                .into(),
        frameworks: authors.collect(),
        ..held_up(
            all.iter().map(|&(agent, _)| agent).collect(),
            text!["the master still holds ", plural(all.len(), "operation"), " there"],
        )
    };
    Vec::from_iter((!all.is_empty()).then_some(finding))
}

fn still_running(facts: &Facts) -> Vec<Finding> {
    let (cluster, workload) = (facts.cluster, facts.workload);
    // A drain that is still within its grace period is going as planned.
    let is_stuck = |agent: &Agent| {
        let deadline =
            |drain: &Drain| drain.grace_ms.map(|grace| drain.started.map(|start| start.saturating_add(grace)));
        let is_overdue = |deadline: Option<Timestamp>| {
            deadline.zip(facts.clocks.master_now).is_some_and(|(deadline, now)| now > deadline)
        };
        agent.state == AgentState::Draining && agent.drain.as_deref().and_then(deadline).is_none_or(is_overdue)
    };
    let mut holding: BTreeMap<FrameworkId, Vec<(AgentId, &Task)>> = BTreeMap::new();
    for task in workload.tasks.iter().filter(|task| facts.is_current(&task.placement)) {
        if let Some(agent) = task.placement.agent.filter(|&agent| is_stuck(&cluster.agents[agent])) {
            holding.entry(task.placement.framework).or_default().push((agent, task));
        }
    }
    let drain = |agent: AgentId| cluster.agents[agent].drain.as_deref();
    let line = |&(agent, task): &(AgentId, &Task)| {
        let since =
            drain(agent).and_then(|drain| drain.started).map(|time| text![", whose drain began ", Span::Time(time)]);
        text![
            Text::code(&workload.texts[task.id]),
            " is ",
            task.state.id().to_uppercase(),
            " on ",
            agent,
            since.unwrap_or_default(),
            "."
        ]
    };
    let findings = holding.into_iter().map(|(framework, tasks)| {
        let agents = tasks.iter().map(|(agent, _)| *agent).ordered().dedup().collect_vec();
        let which = match tasks[..] {
            [(_, task)] => text!["task ", Text::code(&workload.texts[task.id]), " of ", framework, " has"],
            _ => text![plural(tasks.len(), "task"), " of ", framework, " have"],
        };
        let deadlines =
            agents.iter().filter(|&&agent| drain(agent).is_some_and(|drain| drain.grace_ms.is_some())).count();
        Finding {
key: cluster.frameworks[framework].id.clone(),
detail: text![match deadlines {
                0 => "The drain has no deadline.",
                all if all == agents.len() => "The drain's grace period has passed.",
                _ => "Some of the drains have no deadline, and the rest are past theirs.",
            }],
            evidence: evidence(&tasks, line),
            remedy: "Only the task's executor can enforce a grace period. Find out why it ignores the kill, or stop the executor's process on the agent.".into(),
            amounts: tasks
                .iter()
                .map(|(_, task)| workload.sum(cluster, task.placement.load))
                .collect_vec()
                .iter()
                .sum(),
            roles: tasks.iter().filter_map(|(_, task)| task.placement.role.role()).collect(),
            frameworks: vec![framework],
            tasks: tasks.iter().map(|(_, task)| workload.texts[task.name].to_owned()).collect(),
            ..held_up(agents, text![which, " not stopped"])
}
});
    findings.collect()
}
