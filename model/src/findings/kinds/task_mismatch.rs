//! The two sides are read at different moments, so only what has stood for a while on both counts.

use super::prelude::*;
use crate::services::Runs;
use foldhash::{HashMap, HashSet};

pub const KIND: Kind = Kind {
    name: "task_mismatch",
    tally: "services have tasks that Mesos and Marathon disagree on",
    needs: &[Part::Tasks, Part::Marathon, Part::MarathonTasks],
    needs_full_view: true,
    onset: Onset::Fleeting,
};

const SETTLED_MS: i64 = 60_000;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let findings = facts.roster.services.iter().filter_map(|service| {
        let marathon = facts.workload.marathons.iter().find(|one| one.framework == service.key.owner)?;
        let listed: &[AppTask] = match service.app {
            Some((_, app)) => app.tasks.as_deref()?,
            None => marathon.lists_all.then_some(&[])?,
        };
        let of_tasks = if facts.clocks.tasks_are_old { facts.workload.latest_time() } else { facts.task_clock };
        let settled = of_tasks?.min(marathon.time.unwrap_or(Timestamp::MAX)) - SETTLED_MS;
        let (only_in_mesos, only_in_marathon) = differences(facts, service, listed, settled);
        let (name, framework) = (service.key.name(), marathon.framework);
        let sides = [
            (!only_in_mesos.is_empty()).then(|| format!("{} that Marathon does not list", plural(only_in_mesos.len(), "task"))),
            (!only_in_marathon.is_empty()).then(|| format!("{} that Mesos does not run", plural(only_in_marathon.len(), "task"))),
        ];
        let lines = only_in_mesos.iter().map(|id| (id, " runs in Mesos.")).chain(only_in_marathon.iter().map(|id| (id, " runs only according to Marathon.")));
        sides.iter().any(Option::is_some).then(|| Finding {
            key: format!("{} {name}", facts.cluster.frameworks[framework].id),
            severity: Severity::Warning,
            message: text![Span::Service(name.clone()), " has ", sides.iter().flatten().join(" and ")],
            detail: match service.app {
                Some(_) => "Marathon counts and routes to the tasks that it lists.".into(),
                None => "Marathon lists no such app, at least to the account that reads it.".into(),
            },
            evidence: evidence(lines.collect_vec(), |(id, side)| text![Text::code(id), side]),
            remedy: "Marathon reconciles its tasks every 10 minutes by default. If this outlasts that, have it elect a new leader.".into(),
            frameworks: vec![framework],
            services: vec![name],
            ..Finding::default()
        })
    });
    findings.collect()
}

fn differences<'a>(
    facts: &Facts,
    service: &Runs<'a>,
    listed: &'a [AppTask],
    settled: Timestamp,
) -> (Vec<&'a str>, Vec<&'a str>) {
    let is_current = |agent: Option<AgentId>| agent.is_none_or(|agent| !facts.cluster.agents[agent].has_outdated_tasks);
    let known: HashSet<&str> = listed.iter().map(|task| &*task.id).collect();
    let strays = service.running().filter(|run| {
        !known.contains(run.task.id) && is_current(run.task.agent) && run.started().is_some_and(|start| start < settled)
    });
    let in_mesos: HashMap<&str, _> = service
        .runs
        .iter()
        .map(|run| run.task)
        .chain(service.siblings.iter().copied())
        .map(|task| (task.id, task))
        .collect();
    let has_ended = |task: &AppTask| {
        in_mesos
            .get(&*task.id)
            .is_none_or(|its| its.record.and_then(|task| task.ended()).is_some_and(|end| end < settled))
    };
    let ghosts = listed.iter().filter(|task| {
        task.is_running
            && task.launched.is_some_and(|launch| launch < settled)
            && is_current(task.agent)
            && has_ended(task)
    });
    (strays.map(|run| run.task.id).collect(), ghosts.map(|task| &*task.id).collect())
}
