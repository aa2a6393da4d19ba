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

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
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
            severity: Severity::Warning,
            message: text![
                places(&agents),
                agree(agents.len(), " is", " are"),
                " draining, and ",
                which,
                " not stopped"
            ],
            detail: text![match deadlines {
                0 => "The drain has no deadline.",
                all if all == agents.len() => "The drain's grace period has passed.",
                _ => "Some of the drains have no deadline, and the rest are past theirs.",
            }],
            evidence: evidence(&tasks, line),
            remedy: text![
                "Find out why it ignores the kill, or drain again with a ",
                Text::code("max_grace_period"),
                "."
            ],
            amounts: tasks
                .iter()
                .map(|(_, task)| workload.sum(cluster, task.placement.load))
                .collect_vec()
                .iter()
                .sum(),
            roles: tasks.iter().filter_map(|(_, task)| task.placement.role.role()).collect(),
            frameworks: vec![framework],
            tasks: tasks.iter().map(|(_, task)| workload.texts[task.name].to_owned()).collect(),
            agents,
            ..Finding::default()
        }
    });
    findings.collect()
}
