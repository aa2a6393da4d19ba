use super::prelude::*;
use crate::order::Ordered;
use crate::services::{CrashLoop, Ending, Run, kill_loop};
use crate::words::duration;
use std::cmp::Reverse;

pub const KIND: Kind = Kind {
    name: "crash_loop",
    tally: "tasks keep failing",
    needs: &[Part::Tasks],
    needs_full_view: false,
    onset: Onset::Lasting,
};

const KILL_REMEDY: &str =
    "See in its scheduler whether it fails a health check, and read the stderr of one of these tasks.";

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let finding = |CrashLoop { framework, name, failures }: &CrashLoop| {
        let hosts = records(failures).map(|task| &task.details.agent_id).unique().count();
        let is_memory = is_mostly(failures, |task| task.ran_out_of_memory() || task.probably_ran_out_of_memory());
        let are_kills = failures.iter().all(|run| run.ending == Some(Ending::Relaunched));
        let about = about_runs(facts, failures);
        let place = if hosts > 1 {
            format!("They ran on {} agents, so no one host is to blame.", count(hosts))
        } else {
            "All ran on one agent, and none is known to do better on another.".to_owned()
        };
        Finding {
            key: format!("{} {name}", facts.cluster.frameworks[*framework].id),
            severity: Severity::Warning,
            message: text![
                named(name, &about),
                if are_kills { " was killed and launched again " } else { " failed " },
                count(failures.len()),
                " times",
                say_span(facts, failures),
                say_cause(failures)
            ],
            detail: text!["These are tasks of ", *framework, ". ", place],
            remedy: if is_memory {
                "Give the task more memory, or find out why it uses so much."
            } else if are_kills {
                KILL_REMEDY
            } else {
                "Read the stderr of one of these tasks, then fix it or stop launching it."
            }
            .into(),
            frameworks: vec![*framework],
            ..about
        }
    };
    facts.failures.loops.iter().map(finding).chain(kill_loops(facts)).collect()
}

/// A scheduler's own health check leaves no mark in Mesos, so such kills may also be meant.
fn kill_loops(facts: &Facts) -> impl Iterator<Item = Finding> {
    facts.roster.services.iter().filter_map(|service| {
        let (owner, killed) = (service.key.owner, kill_loop(service, facts.roster.now?)?);
        let (name, framework) = (service.key.name(), &facts.cluster.frameworks[owner]);
        (framework.state != FrameworkState::Completed).then(|| Finding {
            key: format!("{} {name} killed", framework.id),
            message: text![
                Span::Service(name),
                " was killed and replaced ",
                count(killed.len()),
                " times",
                say_span(facts, &killed),
                ", one at a time"
            ],
            detail: text![
                "These are tasks of ",
                owner,
                ". Mesos does not show whether they failed its own health checks."
            ],
            remedy: KILL_REMEDY.into(),
            frameworks: vec![owner],
            ..about_runs(facts, &killed)
        })
    })
}

/// The stem of several names is no service, and so is no link.
pub(super) fn named(name: &str, about: &Finding) -> Text {
    if about.services.iter().any(|service| service == name) {
        Span::Service(name.to_owned()).into()
    } else {
        name.into()
    }
}

fn records<'a>(runs: &[Run<'a>]) -> impl Iterator<Item = &'a TaskRecord> {
    runs.iter().filter_map(|run| run.task.record)
}

/// The names, roles and evidence of runs that have ended.
pub(super) fn about_runs(facts: &Facts, runs: &[Run]) -> Finding {
    let line = |run: &Run| {
        let place = run.task.agent.map(|agent| text![" on ", agent]).unwrap_or_default();
        let time = run.ended().map(|time| text![", ", Span::Time(time)]).unwrap_or_default();
        text![Text::code(run.task.id), " ", run.task.state.as_verb(1), place, time, "."]
    };
    let roles = records(runs).filter_map(|task| task.details.role.as_deref()).unique();
    Finding {
        evidence: evidence(runs.iter().ordered_by_key(|run| Reverse(run.ended())), line),
        roles: roles.filter_map(|role| facts.cluster.role_named(role)).collect(),
        tasks: records(runs).map(|task| task.name.clone()).collect(),
        services: records(runs).map(|task| facts.service_of(task.framework, &task.id, &task.name)).collect(),
        counts_kills: records(runs).any(|task| !task.has_ended_badly()),
        counted_from: runs.iter().filter_map(Run::ended).min(),
        ..Finding::default()
    }
}

/// " in 5 min", from the first of them until now.
pub(super) fn say_span(facts: &Facts, runs: &[Run]) -> String {
    let first = runs.iter().filter_map(|run| run.started().or(run.ended())).min();
    facts
        .task_clock
        .zip(first)
        .map(|(now, first)| format!(" in {}", duration(now.saturating_sub(first))))
        .unwrap_or_default()
}

/// ": Command exited with status 1", from the latest of them.
pub(super) fn say_cause(failures: &[Run]) -> Text {
    let Some(latest) = records(failures).max_by_key(|task| task.ended()) else { return text![] };
    match (latest.details.message.as_deref().and_then(|message| message.lines().next()), latest.reason()) {
        _ if is_mostly(failures, TaskRecord::ran_out_of_memory) => ": it ran out of memory, and was killed".into(),
        _ if latest.probably_ran_out_of_memory() => {
            ": it exited with status 137, and so probably ran out of memory".into()
        }
        (Some(message), _) => Span::TaskMessage(format!(": {}", message.trim_end_matches('.'))).into(),
        (_, Some(reason)) => text![": ", reason],
        _ if latest.healthy() == Some(false) => ": it failed its health checks".into(),
        _ => text![],
    }
}

/// Of those that tell why they ended. One that the master has forgotten does not.
fn is_mostly(failures: &[Run], test: impl Fn(&TaskRecord) -> bool) -> bool {
    let told = records(failures).filter(|task| task.details.message.is_some() || task.reason().is_some()).count();
    2 * records(failures).filter(|task| test(task)).count() > told
}
